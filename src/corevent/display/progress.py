"""Progress for a person: a bar on a terminal, and now and then a plain line in a log."""

from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING, Self

from rich.console import Console
from rich.text import Text

from corevent.display.safe import one_line, printable
from corevent.progress import Progress

if TYPE_CHECKING:
    from rich.live import Live

_BAR_SECONDS = 0.2
# A log gets its first line soon, and later ones ever more seldom.
_LOG_SECONDS = (2.0, 60.0)


def duration(seconds: float) -> str:
    """Say "4.2 s", "3 min 05 s" or "2 h 40 min"."""
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return f"{seconds:.1f} s" if seconds < 10 else f"{rest} s"
    return f"{minutes} min {rest:02} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02} min"


@dataclass
class _Task:
    began: float
    next_shown: float
    logged: bool = False
    first: tuple[float, float] | None = None
    """When a share was first known, and that share: a resumed task does not begin at nothing."""

    def time_left(self, share: float, now: float) -> str | None:
        if self.first is None or not self.first[1] < share < 1:
            return None
        then, before = self.first
        return f"{duration((now - then) * (1 - share) / (share - before))} left"


class ConsoleProgress(Progress):
    """Shows progress on a console, and takes its bar away when the `with` block ends.

    It starts no thread, so that a corpus run may still fork its workers. With `bar` false,
    a terminal too gets plain lines.
    """

    def __init__(self, console: Console, *, bar: bool = True) -> None:
        self._console = console
        self._bar = bar and console.is_interactive and console.file.isatty()
        self._live: Live | None = None
        self._tasks: dict[str, _Task] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None

    def note(self, message: str) -> None:
        """Print a line that stays, above the bar."""
        self._console.print(Text(printable(message, encoding=self._console.encoding)), soft_wrap=True)

    def step(self, task: str, done: int, total: int) -> None:
        """Show how far a task has come, and take its bar away when it is over."""
        if done < total:
            self.update(task, done / total, f"{done:,} of {total:,}")
            return
        self.__exit__()
        if (over := self._tasks.pop(task, None)) and over.logged:
            self.note(f"{task}: done in {duration(monotonic() - over.began)}")

    def update(self, name: str, share: float | None, detail: str) -> None:
        """Show the share of a task that is done, if it is known, with some words and the time left."""
        now = monotonic()
        if name not in self._tasks:
            self._tasks[name] = _Task(now, now if self._bar else now + _LOG_SECONDS[0])
        task = self._tasks[name]
        if task.first is None and share is not None:
            task.first = now, share
        if now < task.next_shown:
            return
        parts = [detail] if share is None else [f"{share:.0%}", detail, task.time_left(share, now)]
        words = ", ".join(filter(None, parts))
        if self._bar:
            self._draw(name, share, words)
            task.next_shown = now + _BAR_SECONDS
        else:
            self.note(f"{name}: {words}")
            task.logged = True
            task.next_shown = now + min(now - task.began, _LOG_SECONDS[1])

    def _draw(self, name: str, share: float | None, words: str) -> None:
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        name = one_line(name, encoding=self._console.encoding)
        width = max(4, min(24, self._console.width - len(name) - 60))
        row = Table.grid(padding=(0, 1))
        row.add_row(
            Text(name, "bold"), ProgressBar(None if share is None else 1, share or 0, width), Text(words)
        )
        if self._live is None:
            self._live = Live(
                console=self._console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        self._live.update(row, refresh=True)
