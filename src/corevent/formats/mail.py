"""Mail: one message (eml), a mailbox of them (mbox), or a web page saved in the same form (mhtml)."""

import codecs
import email
import email.policy
import io
import re
from collections.abc import Iterator
from email.message import EmailMessage
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventError, InputError
from corevent.formats import webpage
from corevent.formats.registry.source import Source
from corevent.io import decoding

MOST_DEPTH = 100

# Not every program escapes a sentence that begins with "From", so a header must follow too.
_SEPARATOR = re.compile(rb"From .{0,300}\d:\d\d|From \S*\s*$")
_HEADER = re.compile(rb"[\w-]+:|>From ")
_ESCAPED = re.compile(rb">+From ")
_FIELDS = {"title": "subject", "from": "from", "to": "to", "message_id": "message-id"}
# Mail programs say ASCII of anything, and Latin-1 when they mean Windows-1252.
_MEANT = dict.fromkeys(["us-ascii", "ascii", "unknown-8bit", "x-unknown"]) | dict.fromkeys(
    ["iso-8859-1", "latin1", "latin-1"], "cp1252"
)
_TOO_DEEP = f"the message's parts are nested more than {MOST_DEPTH} deep. Save it as text."


def read(source: Source) -> Iterator[Document | InputError]:
    if source.opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise source.error("this mail was saved again as UTF-16. Save it as UTF-8, or use the original.")
    messages = _messages(source)
    ahead = list(islice(messages, 2))
    for line, raw in chain(ahead, messages):
        yield source.attempt(
            line, _document, raw, f"{source.stem}:{line}" if ahead[1:] else source.stem, source
        )
    source.check_whole()


def _messages(source: Source) -> Iterator[tuple[int, bytearray]]:
    """Yield each message with its first line. One that is past the limit is cut a little after it."""
    limit, first, raw = source.options.max_line_length, 1, bytearray()
    is_mailbox = ".mbox" in source.path.name.lower()
    for number, (line, following) in enumerate(pairwise(chain(_lines(source), [b""])), 1):
        if not raw and not (line := line.removeprefix(b"\xef\xbb\xbf")).strip():
            continue
        if (is_mailbox or not raw) and _SEPARATOR.match(line) and _HEADER.match(following):
            if raw:
                yield first, raw
            first, raw, is_mailbox = number, bytearray(), True
        elif len(raw) <= limit:
            raw += line[1:] if is_mailbox and _ESCAPED.match(line) else line
    if raw and not source.is_cut_short:
        yield first, raw


def _lines(source: Source) -> Iterator[bytes]:
    """Yield the lines, each ended by LF, be their own ends LF, CR, CRLF or even CR CR LF."""
    end = "\n" if b"\n" in source.opening else "\r"
    stream = io.TextIOWrapper(source.stream(), "latin-1", newline=end)
    for line in iter(partial(stream.readline, min(source.options.max_line_length + 1, 1 << 40)), ""):
        yield (line.rstrip("\r\n") + "\n" * line.endswith(end)).encode("latin-1")


def _document(raw: bytearray, id: str, source: Source) -> Document:
    if len(raw) > source.options.max_line_length:
        raise source.too_long("the message", "max_line_length", source.line)
    try:
        message = email.message_from_bytes(raw, policy=email.policy.default)
    except RecursionError:
        raise CoreventError(_TOO_DEEP) from None
    if not message.keys():
        raise CoreventError("this has no headers, so it is not mail. To read it as it is, pass --from text.")
    if _has_defect(message, "MissingHeaderBodySeparatorDefect"):
        source.notes.add("messages whose headers break off were read from there as text", source.name)
    page: Any = message.get_body(["html"])
    if page is not None and "content-location" in page and "to" not in message:
        # Its Date is that of the saving.
        return webpage.article(_decoded(page, source), source)
    fields = {name: _header(message, header) for name, header in _FIELDS.items()}
    text = "\n\n".join(filter(None, _texts(message, source))) or fields["title"]
    return source.document(text, _header(message, "date"), fields, id=id)


def _header(message: EmailMessage, name: str) -> str:
    """Read a header as plain words: the parsers of addresses and dates fail on some real ones."""
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(email.policy.default.header_fetch_parse("subject", value).split())


def _texts(part: Any, source: Source, depth: int = 0) -> Iterator[str]:
    """Yield what a mail program shows of a part, with the messages that it forwards."""
    if depth > MOST_DEPTH:
        raise CoreventError(_TOO_DEEP)
    kind = part.get_content_type()
    if kind == "multipart/alternative" and part.is_multipart():
        forms = ["\n\n".join(_texts(form, source, depth + 1)) for form in part.iter_parts()]
        # The first is the plainest, unless it only says to look at another.
        yield next((form for form in forms if 5 * len(form) >= max(map(len, forms))), "")
    elif part.is_multipart():
        for inner in part.get_payload():
            yield from _texts(inner, source, depth + 1)
    elif kind.startswith("multipart/"):
        raise CoreventError("the message's parts cannot be told apart. Get a whole copy of it.")
    elif kind not in ("text/plain", "text/html") or part.is_attachment():
        is_decoration = kind.startswith("image/") or kind.endswith("-signature")
        source.notes.add("attachments were not read (save them as files)", source.name, not is_decoration)
    elif kind == "text/html":
        from corevent.io import html_tree

        yield html_tree.shown_text(html_tree.parse(_decoded(part, source)))
    else:
        yield _unwrapped(part, _decoded(part, source).replace("\r\n", "\n")).strip()


def _decoded(part: Any, source: Source) -> str:
    if transfer := part["content-transfer-encoding"]:  # With a space after it, Python would not decode.
        part.replace_header("content-transfer-encoding", transfer.cte)
    raw = part.get_payload(decode=True)
    if _has_defect(part, "InvalidBase64LengthDefect"):
        raise CoreventError("the message's base64 is damaged or cut short. Get a whole copy of it.")
    declared = part.get_content_charset()
    encoding = source.options.encoding or _MEANT.get(declared, declared) or decoding.detect(raw, whole=True)
    try:
        return raw.decode(encoding)
    except (LookupError, UnicodeError):
        raise CoreventError(f"the message is not in {encoding}. Name its encoding with --encoding.") from None


def _has_defect(part: Any, name: str) -> bool:
    return any(type(defect).__name__ == name for defect in part.defects)


def _unwrapped(part: Any, text: str) -> str:
    """Undo format=flowed (RFC 3676), where a space at the end of a line says that the paragraph goes on."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    return re.sub(r"(?m)(?<!^--) \n(?=[^>\n])", joint, re.sub(r"(?m)^ ", "", text))
