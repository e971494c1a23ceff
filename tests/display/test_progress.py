import io
import threading

import pytest
from rich.console import Console

from corevent.display.progress import ConsoleProgress, duration


class Terminal(io.StringIO):
    def isatty(self):
        return True


def follow(file, seconds, **options):
    """Show a task that takes a step a second."""
    second = 0
    console = Console(file=file, width=100, get_time=lambda: second, _environ={"TERM": "xterm"})
    with ConsoleProgress(console, **options) as progress:
        for second in range(seconds + 1):
            progress.step("Learning [bold]", second, seconds)
    return file.getvalue()


@pytest.mark.parametrize(
    ("seconds", "words"), [(4.24, "4.2 s"), (42, "42 s"), (59.8, "1 min 00 s"), (9600, "2 h 40 min")]
)
def test_durations(seconds, words):
    assert duration(seconds) == words


def test_a_log_gets_a_few_plain_lines():
    lines = follow(io.StringIO(), 200).splitlines()
    assert lines[:2] == ["Learning [bold]: 1%, 2 of 200", "Learning [bold]: 2%, 4 of 200, 3 min 16 s left"]
    assert lines[-1] == "Learning [bold]: done in 3 min 20 s"
    assert len(lines) < 12


def test_the_time_left_goes_by_the_work_of_this_run():
    log = io.StringIO()
    progress = ConsoleProgress(Console(file=log, get_time=lambda: second))
    for second, share in ((0, None), (2, 0.5), (12, 0.75)):  # noqa: B007
        progress.update("Extracting", share, "resumed")
    assert log.getvalue().splitlines()[-1] == "Extracting: 75%, resumed, 10 s left"


def test_a_short_task_leaves_a_log_alone():
    assert follow(io.StringIO(), 2) == ""


def test_a_terminal_gets_a_bar_and_its_cursor_back():
    shown = follow(Terminal(), 4)
    assert "50%, 2 of 4, 2.0 s left" in shown
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")
    assert "\x1b" not in follow(Terminal(), 4, bar=False)


def test_the_bar_starts_no_thread():
    before = set(threading.enumerate())
    with ConsoleProgress(Console(file=Terminal(), _environ={"TERM": "xterm"})) as progress:
        progress.update("Extracting", None, "3 documents")
        assert set(threading.enumerate()) <= before
