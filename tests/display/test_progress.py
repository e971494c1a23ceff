import io
import threading

import pytest
from rich.console import Console

from corevent.display.progress import ConsoleProgress, duration


class Terminal(io.StringIO):
    def isatty(self):
        return True


def follow(file, monkeypatch, seconds, **options):
    """Show a task that takes a step a second."""
    with ConsoleProgress(Console(file=file, width=100, _environ={"TERM": "xterm"}), **options) as progress:
        for second in range(seconds + 1):
            monkeypatch.setattr("corevent.display.progress.monotonic", lambda now=second: now)
            progress.step("Learning [bold]", second, seconds)
    return file.getvalue()


@pytest.mark.parametrize(
    ("seconds", "words"), [(4.24, "4.2 s"), (42, "42 s"), (59.8, "1 min 00 s"), (9600, "2 h 40 min")]
)
def test_durations(seconds, words):
    assert duration(seconds) == words


def test_a_log_gets_a_few_plain_lines(monkeypatch):
    lines = follow(io.StringIO(), monkeypatch, 200).splitlines()
    assert lines[0] == "Learning [bold]: 1%, 2 of 200, 3 min 18 s left"
    assert lines[-1] == "Learning [bold]: done in 3 min 20 s"
    assert len(lines) < 12


def test_the_time_left_goes_by_the_work_of_this_run(monkeypatch):
    log = io.StringIO()
    progress = ConsoleProgress(Console(file=log))
    for second, share in ((0, None), (1, 0.5), (11, 0.6)):
        monkeypatch.setattr("corevent.display.progress.monotonic", lambda now=second: now)
        progress.update("Extracting", share, "resumed")
    assert log.getvalue() == "Extracting: 60%, resumed, 40 s left\n"


def test_a_short_task_leaves_a_log_alone(monkeypatch):
    assert follow(io.StringIO(), monkeypatch, 2) == ""


def test_a_terminal_gets_a_bar_and_its_cursor_back(monkeypatch):
    shown = follow(Terminal(), monkeypatch, 4)
    assert "50%, 2 of 4, 2.0 s left" in shown
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")
    assert "\x1b" not in follow(Terminal(), monkeypatch, 4, bar=False)


def test_the_bar_starts_no_thread():
    before = set(threading.enumerate())
    with ConsoleProgress(Console(file=Terminal(), _environ={"TERM": "xterm"})) as progress:
        progress.update("Extracting", None, "3 documents")
        assert set(threading.enumerate()) <= before
