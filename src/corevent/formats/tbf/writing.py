"""Writing TBF."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from corevent.document import Document, Mention
from corevent.document.extra import users_own
from corevent.errors import CoreventError
from corevent.formats.registry.layers import NOT_ANNOTATED, type_label
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.output import Output, named
from corevent.formats.registry.source import Source
from corevent.formats.tbf.blocks import BEGIN, END
from corevent.formats.tbf.tokens import TokenTables
from corevent.io.notes import shorten
from corevent.text.tokens import Tokens

# The writer itself says when a mention's field is lost, as the one that the reader adds is kept.
HOLDS = ("type", "realis", "chain", "pieces", "mention_extra", "relations")

# In `Mention.extra`: the words that a file gave for a nugget, where the stand-in text has others.
STATED = "tbf_text"
_RUN = "corevent"
_RELATIONS = ("After", "Subevent")


def write(documents: Iterable[Document], output: Output) -> None:
    """Write spans as characters, or as token ids where there are token tables."""
    folder = output.options.token_tables
    tables = None if folder is None else TokenTables(folder, lambda path: Source(path, ReadOptions()))
    for name, document in named(documents, output):
        if any(users_own(mention).keys() - {STATED} for mention in document.mentions):
            output.lose("the mentions' other fields")
        if any(mention.chain is None for mention in document.mentions):
            output.lose("the absence of a chain (each such mention becomes an event of its own)")
        lines = [f"{BEGIN} {name}"]
        members: dict[int | None, list[str]] = {}
        for number, (mention, span) in enumerate(_spelt_spans(document, tables, output), 1):
            label = type_label(mention) or NOT_ANNOTATED
            cells = [str(mention.extra.get(STATED, mention.text)), label, mention.realis or NOT_ANNOTATED]
            lines.append("\t".join([_RUN, name, f"E{number}", span, *(" ".join(c.split()) for c in cells)]))
            members.setdefault(mention.chain, []).append(f"E{number}")
        clusters = [ids for chain, ids in members.items() if chain is not None and len(ids) > 1]
        lines += [f"@Coreference\tR{number}\t{','.join(ids)}" for number, ids in enumerate(clusters, 1)]
        is_whole = sum(map(len, members.values())) == len(document.mentions)
        for number, relation in enumerate(document.relations or (), len(clusters) + 1):
            if is_whole and relation.kind in _RELATIONS:
                lines.append(f"@{relation.kind}\tR{number}\tE{relation.source + 1},E{relation.target + 1}")
            else:
                output.lose("relations")
        output.stream.write("\n".join([*lines, END, ""]))


def _spelt_spans(
    document: Document, tables: TokenTables | None, output: Output
) -> Iterator[tuple[Mention, str]]:
    if tables is None or not document.mentions:
        yield from ((m, ";".join(f"{start},{end}" for start, end in m.spans)) for m in document.mentions)
        return
    if (table := tables.of(document.id)) is None:
        raise CoreventError(
            f"there is no token table {shorten(document.id)}.tab in {output.options.token_tables}. "
            "Add it, or leave out --token-tables to write character offsets."
        )
    tokens = Tokens([(token.start, token.end) for token in table.tokens])
    for mention in document.mentions:
        ids = [table.tokens[place].id for place in tokens.covered(mention.spans)]
        if not ids:
            output.lose("mentions that cover no token")
            continue
        if (pieces := tuple(table.pieces(ids))) != mention.spans:
            output.lose("spans that are not whole tokens")
            words = " ".join(document.text[start:end] for start, end in pieces)
            mention = replace(mention, text=words)
        yield mention, ",".join(ids)
