"""The one interface that all systems stand behind.

A system is a package here with three modules:

- `settings`, with a `Settings` dataclass of its training options. It imports nothing heavy.
- `training`, with `train(documents, dev, settings, *, seed, progress) -> Model`.
- `runtime`, with `load(model, *, device) -> System`.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Literal, Protocol

from corevent.document import Document, Mention, Relation
from corevent.document.extra import MENTION_LAYERS, without_copy
from corevent.errors import CoreventError, require

NAMES = ("neural", "perceptron", "window")

_MOST_CORES: ContextVar[int] = ContextVar("most_cores", default=sys.maxsize)


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a system is asked for."""

    types: str | None = None
    """One of the manifest's inventories; None only when it has none."""
    threshold: float | None = None
    """The least score of a mention; None for the model's own choice."""
    keep_mentions: bool = False
    keep_labels: bool = False
    """Implies `keep_mentions`."""
    without: frozenset[str] = frozenset()
    """The layers that are not wanted."""
    threads: int = 1
    """How many cores the system may use."""

    def answer(
        self, document: Document, found: Sequence[Mention], relations: Sequence[Relation] | None = None
    ) -> Document:
        """Give a document the mentions found, and the relations between them.

        Mentions that it was asked to keep are answered one for one, and keep the layers that the answer lacks.
        """
        extra = document.extra
        if self.keep_mentions:
            found = [self._kept(*both) for both in zip(document.mentions, found, strict=True)]
        if self.keep_mentions and relations is None:
            relations = document.relations
        else:
            extra = without_copy(extra, "relations")
        return replace(document, mentions=found, relations=relations, extra=extra)  # type: ignore[arg-type]

    def _kept(self, given: Mention, found: Mention) -> Mention:
        names = ["start", "end", "text", "pieces", *("type", "typed", "realis") * self.keep_labels]
        names += [name for name in MENTION_LAYERS if getattr(found, name) is None]
        is_predicted = found.arguments is not None and found.arguments is not given.arguments
        extra = without_copy(given.extra, "arguments") if is_predicted else given.extra
        return replace(found, extra=extra, **{name: getattr(given, name) for name in names})

    def nothing(self, document: Document) -> Document:
        """Answer for a text with no words."""
        given = document.mentions if self.keep_mentions else ()
        return self.answer(
            document, [Mention(m.start, m.end, chain=n, score=0.0) for n, m in enumerate(given)]
        )


class System(Protocol):
    """Finds, labels and links mentions. Predicting changes nothing, so threads may share a system."""

    def annotate(self, documents: Sequence[Document], request: Request) -> list[Document]:
        """Return each document through `request.answer`, whatever else is in the batch.

        Every mention gets a chain, and a score from 0 to 1.
        """
        ...


def part(system: str, module: Literal["settings", "training", "runtime"]) -> ModuleType:
    """Import one module of a system, and with it only the dependencies that it needs."""
    if system not in NAMES:
        raise CoreventError(f"there is no system {system!r}. The systems are: {', '.join(NAMES)}")
    name = f"{__name__}.{system}.{module}"
    return require(name, extra="train" if system == "neural" else "papers")


def usable_cores() -> int:
    """Count the cores that this process may run on, within its container's quota and `limited_cores`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cores = min(cores, _MOST_CORES.get())
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, -(-quota // period))
    return cores


@contextmanager
def limited_cores(threads: int | None) -> Iterator[None]:
    """Hold our own threads, and those of the numerical libraries that are loaded, to so many cores."""
    from threadpoolctl import threadpool_limits

    with ExitStack() as undo:
        if threads is not None:
            undo.callback(_MOST_CORES.reset, _MOST_CORES.set(threads))
            if torch := sys.modules.get("torch"):
                undo.callback(torch.set_num_threads, torch.get_num_threads())
                torch.set_num_threads(threads)
            undo.enter_context(threadpool_limits(threads))
        yield
