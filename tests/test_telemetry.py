"""Nothing leaves the machine. Native code's sockets cannot be watched from Python, but its telemetry leaves files."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT

# Enough text that the workers get some.
_WORKERS = """
import corevent
with open("texts.jsonl", "w") as file:
    file.writelines('{"text": "A ferry sank.%s"}\\n' % (" " * 50_000) for _ in range(8))
assert corevent.run(corevent.load(), "texts.jsonl", "events.jsonl", workers=2).mentions == 8
"""


def run_as_a_user(folder, *arguments, **variables):
    """Run Python with an empty home, and without the variables of CI, under which onnxruntime keeps quiet."""
    (home := folder / "home").mkdir()
    kept = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LD_"))}
    environment = kept | variables | {"HOME": str(home)}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert list(home.rglob("*")) == []
    return done.stdout


def test_the_command_leaves_nothing_in_the_home_folder(tmp_path):
    story = ROOT / "examples" / "story.txt"
    assert '"chain"' in run_as_a_user(tmp_path, "-m", "corevent", "extract", story, "--to", "jsonl")


def test_workers_leave_nothing_in_the_home_folder(tmp_path):
    run_as_a_user(tmp_path, "-c", _WORKERS)


def test_an_onnxruntime_that_was_imported_first_is_told_to_stop(tmp_path):
    # The real one would have begun to report.
    (tmp_path / "onnxruntime.py").write_text("def disable_telemetry_events(): print('stopped')")
    assert run_as_a_user(tmp_path, "-c", "import onnxruntime, corevent") == "stopped\n"


@pytest.mark.parametrize(
    ("imports", "variables", "off"),
    [
        ("corevent, huggingface_hub.constants", {}, True),
        ("huggingface_hub.constants, corevent", {}, True),
        ("huggingface_hub.constants, corevent", {"HF_HUB_DISABLE_TELEMETRY": "0"}, False),
    ],
)
def test_the_hubs_telemetry_is_off_unless_the_user_turns_it_on(tmp_path, imports, variables, off):
    program = f"import {imports}; print(huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY)"
    assert run_as_a_user(tmp_path, "-c", program, **variables) == f"{off}\n"
