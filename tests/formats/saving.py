"""An article saved in each kind of file, by the libraries that other people write them with."""

import csv
import html
import io
import json
import mailbox
import random
from datetime import date
from email.message import EmailMessage

DAY = date(2024, 3, 7)
PAGE = """<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{title} | The Harbour Post</title>
<meta property="article:published_time" content="2024-03-07T23:30:00-05:00">{head}</head><body>
<header><h1>The Harbour Post</h1>
<nav><ul><li><a href="/war">War</a></li><li><a href="/vote">Elections</a></li></ul></nav></header>
<main><article><h1>{title}</h1>{body}</article>
<section id="comments" class="comments"><p>My uncle was killed in a riot, and nobody was ever charged.</p></section>
</main>
<aside class="sidebar"><a href="/fire">Fire destroys warehouse</a></aside>
<footer>© 2019 The Harbour Post</footer></body></html>"""


def articles(paragraphs, copies):
    """Yield an article, and then others of the same words, so that a large file packs as real ones do."""
    yield paragraphs
    shuffle = random.Random(0).sample
    for _ in range(copies - 1):
        yield [
            " ".join(shuffle(words, len(words))).capitalize() + "." for words in map(str.split, paragraphs)
        ]


def long(paragraphs, copies):
    return [paragraph for article in articles(paragraphs, copies) for paragraph in article]


def table(paragraphs, copies):
    rows = [[number, "\n\n".join(each), DAY] for number, each in enumerate(articles(paragraphs, copies), 1)]
    return [["Export from the archive"], [], ["ID", "Text", "Date"], [], *rows]


def csv_file(path, paragraphs, copies=1):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table(paragraphs, copies))


def workbook(path, **sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def xlsx(path, paragraphs, copies=1):
    workbook(path, Articles=table(paragraphs, copies))


def ods(path, paragraphs, copies=1):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow
    from odf.text import P

    book, sheet = OpenDocumentSpreadsheet(), Table(name="Articles")
    for values in table(paragraphs, copies):
        sheet.addElement(row := TableRow())
        for value in values:
            kinds = {
                date: {"valuetype": "date", "datevalue": value},
                int: {"valuetype": "float", "value": value},
            }
            row.addElement(cell := TableCell(**kinds.get(type(value), {"valuetype": "string"})))
            for line in str(value).split("\n"):
                cell.addElement(P(text=line))
    book.spreadsheet.addElement(sheet)
    book.save(str(path))


def parquet(path, paragraphs, copies=1):
    import pyarrow.parquet

    _, _, names, _, *rows = table(paragraphs, copies)
    pyarrow.parquet.write_table(pyarrow.table(list(map(list, zip(*rows, strict=True))), names=names), path)


def jsonl(path, paragraphs, copies=1):
    records = ({"text": "\n\n".join(each), "date": str(DAY)} for each in articles(paragraphs, copies))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def page(paragraphs, head=""):
    title, *body = map(html.escape, paragraphs)
    return PAGE.format(title=title, head=head, body="\n".join(f"<p>{each}</p>" for each in body))


def webpage(path, paragraphs, copies=1):
    path.write_text(page(long(paragraphs, copies)), encoding="utf-8")


def docx(path, paragraphs, copies=1):
    import docx

    document = docx.Document()
    document.add_heading(paragraphs[0])
    last = document.add_paragraph()
    for paragraph in long(paragraphs, copies)[1:]:
        last.insert_paragraph_before(paragraph)
    document.sections[0].header.paragraphs[0].text = "Drafted and signed"
    document.save(path)


def pdf(path, paragraphs, copies=1, size=(100, 70), align="L", gap=3):
    """By default the pages are so small that paragraphs run across them."""
    from fpdf import FPDF

    class Numbered(FPDF):
        def footer(self):
            self.set_font("Helvetica", size=7)
            self.text(10, self.h - 3, f"The Harbour Post, page {self.page}")

    document = Numbered(format=size)
    document.core_fonts_encoding = "cp1252"
    document.set_auto_page_break(True, 10)
    document.add_page()
    for number, paragraph in enumerate(long(paragraphs, copies)):
        document.set_font("Times", size=11 if number else 15)
        document.multi_cell(0, 5 if number else 7, paragraph, align=align)
        document.ln(gap)
    document.output(path)


def message(text, subtype="plain", **how):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Zoë <desk@example.org>", "Today’s story"
    mail["Date"] = "Thu, 07 Mar 2024 23:30:00 -0500"
    mail.set_content(text, subtype, **how)
    return mail


def eml(path, paragraphs, copies=1):
    path.write_bytes(message("\n\n".join(long(paragraphs, copies)), cte="base64").as_bytes())


def mbox(path, paragraphs, copies=1):
    path.unlink(missing_ok=True)
    box = mailbox.mbox(path)
    for each in articles(paragraphs, copies):
        box.add(io.BytesIO(message("\n\n".join(each), cte="quoted-printable").as_bytes()))
    box.close()


def text(path, paragraphs, copies=1):
    path.write_text("\n\n".join(long(paragraphs, copies)), encoding="utf-8")


KINDS = {
    "txt": text,
    "csv": csv_file,
    "jsonl": jsonl,
    "xlsx": xlsx,
    "ods": ods,
    "parquet": parquet,
    "html": webpage,
    "pdf": pdf,
    "docx": docx,
    "eml": eml,
    "mbox": mbox,
}
