"""The options of reading and writing. The command line makes its flags from them."""

import codecs
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from corevent.document import REALIS, label_key
from corevent.errors import CoreventError
from corevent.options import Options, option


@dataclass(frozen=True, kw_only=True)
class _FormatOptions(Options):
    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        """Check keyword arguments. A list of labels may be given as one string, with commas."""
        defaults = {declared.name: declared.default for declared in fields(cls)}
        values = {}
        for name, value in given.items():
            if name not in defaults:
                raise CoreventError(f"there is no option {name!r}. The options are: {', '.join(defaults)}")
            if value is not None:
                values[name] = _labels(name, value) if isinstance(defaults[name], tuple) else value
        return cls(**values)


@dataclass(frozen=True, kw_only=True)
class ReadOptions(_FormatOptions):
    """How input is read. A format ignores the options that are not its own."""

    text_field: str | None = option(None, "The column or JSON key (a.b) with the text. Default: text.")
    id_field: str | None = option(None, "The column or JSON key that names a document. Default: id.")
    date_field: str | None = option(None, "The column or JSON key that dates a document. Default: date.")
    encoding: str | None = option(None, "The input's encoding, if not UTF-8, UTF-16 or Windows-1252.")
    allow_repeated_ids: bool = option(False, "Accept several documents with the same id.")
    event_types: tuple[str, ...] = option(
        (), "brat (with no E lines) and annotation tools: the labels that are events."
    )
    coreference_relation: str | None = option(
        None, "brat and annotation tools: the relation that links mentions of one event."
    )
    source_texts: str | None = option(None, "TBF, ERE, ACE: the folder of the source documents.")
    token_tables: str | None = option(None, "TBF: the folder of token tables. Spans are then token ids.")
    skip_quotes: bool = option(False, "Forums and HTML: do not read quoted posts as text.")
    mend_offsets: bool = option(False, "brat, ERE, ACE: move a mention up to 3 characters, onto its words.")
    unchecked_mentions: bool = option(False, "ECB+: also read the mentions outside the checked sentences.")
    max_document_length: int = option(20_000_000, "The most characters in a document.", least=1)
    max_line_length: int = option(100_000_000, "The most characters in a line, row or JSON file.", least=1)
    max_json_depth: int = option(100, "The deepest nesting of JSON.", least=1, most=400)
    max_files_named: int = option(50, "The most files that a warning names as passed over.", least=1)
    max_gzip_ratio: int = option(200, "How far a gzip or zip may expand, past 16 MB.", least=1)
    max_unpacked_size: int = option(1_000_000_000, "The most bytes that a file may unpack to.", least=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.source_texts is not None and not Path(self.source_texts).is_dir():
            raise CoreventError(
                f"{self.source_texts}: there is no such folder of source texts. Check the name."
            )
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise CoreventError(
                f"there is no encoding {self.encoding!r}. Use a name such as utf-8, latin-1 or mac-roman."
            ) from None


@dataclass(frozen=True, kw_only=True)
class WriteOptions(_FormatOptions):
    """What is written, and how. A format ignores the options that are not its own."""

    only_type: tuple[str, ...] = option((), "Write only the mentions of these types.")
    only_realis: tuple[str, ...] = option((), "Write only the mentions of this realis.")
    rows: str = option("mentions", "CSV: what each row holds.", choices=("mentions", "events", "sentences"))
    token_tables: str | None = option(None, "TBF: the folder of token tables. Spans are then token ids.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for realis in self.only_realis:
            if label_key(realis) not in map(label_key, REALIS):
                raise CoreventError(f"only_realis cannot be {realis!r}. Choose from: {', '.join(REALIS)}")


def _labels(name: str, value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    if not all(isinstance(item, str) for item in items):
        raise CoreventError(f"{name} must be a list of labels, not {value!r}")
    return tuple(label.strip() for item in items for label in item.split(",") if label.strip())
