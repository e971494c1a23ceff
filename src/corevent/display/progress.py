"""Progress for a person: a bar on a terminal, and now and then a plain line in a log."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from rich.console import Console
from rich.text import Text

from corevent.display.safe import one_line, printable
from corevent.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bars
    from rich.progress import Task

_BAR_SECONDS = 0.2
# A log gets its first line soon, and later ones ever more seldom.
_LOG_SECONDS = (2.0, 60.0)


def duration(seconds: float) -> str:
    """Say "4.2 s", "3 min 05 s" or "2 h 40 min"."""
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return f"{seconds:.1f} s" if seconds < 10 else f"{rest} s"
    return f"{minutes} min {rest:02} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02} min"


class ConsoleProgress(Progress):
    """Shows progress on a console, and takes its bar away when the `with` block ends.

    It starts no thread, so that a corpus run may still fork its workers. With `bar` false,
    a terminal too gets plain lines.
    """

    def __init__(self, console: Console, *, bar: bool = True) -> None:
        self._console = console
        self._bar = bar and console.is_interactive and console.file.isatty()
        self._began: dict[str, float] = {}
        self._shown: dict[str, Task] = {}

    @cached_property
    def _bars(self) -> "Bars":
        """Made on first use, because importing it would add a twentieth to a short run."""
        from rich import progress

        return progress.Progress(
            progress.TextColumn("{task.description}", "bold", markup=False),
            progress.BarColumn(24),
            progress.TextColumn("{task.fields[words]}", markup=False),
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            speed_estimate_period=3600,
            disable=not self._bar,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._bars.stop()

    def note(self, message: str) -> None:
        """Print a line that stays, above the bar."""
        self._console.print(Text(printable(message, encoding=self._console.encoding)), soft_wrap=True)

    def step(self, task: str, done: int, total: int) -> None:
        """Show how far a task has come, and take its bar away when it is over."""
        if done < total:
            self.update(task, done / total, f"{done:,} of {total:,}")
            return
        self.__exit__()
        began = self._began.pop(task, 0)
        if (over := self._shown.pop(task, None)) is not None:
            self._bars.remove_task(over.id)
            if not self._bar:
                self.note(f"{task}: done in {duration(self._console.get_time() - began)}")

    def update(self, name: str, share: float | None, detail: str) -> None:
        """Show the share of a task that is done, if it is known, with some words and the time left."""
        now = self._console.get_time()
        elapsed = now - self._began.setdefault(name, now)
        if not self._bar and elapsed < _LOG_SECONDS[0]:
            return
        bars = self._bars
        if name not in self._shown:
            bars.add_task(one_line(name, encoding=self._console.encoding), total=None, words="", due=now)
            self._shown[name] = bars.tasks[-1]
        task = self._shown[name]
        if share is not None:
            bars.update(task.id, total=1, completed=share)
        if now < task.fields["due"]:
            return
        left = f", {duration(task.time_remaining)} left" if task.time_remaining else ""
        words = detail if share is None else f"{int(100 * share + 1e-9)}%, {detail}{left}"
        if self._bar:
            for other in bars.tasks:
                other.visible = other is task
            bars.start()
            bars.update(task.id, words=words, due=now + _BAR_SECONDS, refresh=True)
        else:
            self.note(f"{name}: {words}")
            bars.update(task.id, due=now + min(elapsed, _LOG_SECONDS[1]))
