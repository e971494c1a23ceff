"""The commands of the manual's `console` blocks, which need a download, hours or the reader's own files.

Each is checked by the program that it names, as far as that goes without doing its work.
"""

import argparse
import importlib
import re
import shlex
import sys
import tomllib
from importlib.metadata import entry_points
from importlib.util import find_spec
from unittest.mock import patch

from corevent.cli.app import build
from tests.conftest import ROOT


def commands(block):
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines())
    return [words for words in lines if words]


def check(words):
    """Raise an error unless the command's program, subcommand and flags exist."""
    match words:
        case ["corevent", name, *arguments]:
            build([name]).commands[name].make_context(name, arguments)
        case ["dask", name, *arguments]:
            entry_points(group="dask_cli")[name].load().make_context(name, arguments)
        case ["make", *targets]:
            assert set(targets) <= set(re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE))
        case ["pip", "install", target] if found := re.fullmatch(r"\.(?:\[(.+)\])?", target):
            extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
                "optional-dependencies"
            ]
            assert set(re.findall(r"[\w-]+", found[1] or "")) <= set(extras)
        case ["python", "-m", module, *arguments] if (ROOT / module.split(".")[0]).is_dir():
            _parse_as(importlib.import_module(module), arguments)
        case ["python", "-m", module, *_]:
            assert find_spec(module)
        case ["python", "-c", program]:
            compile(program, "-c", "exec")
        case [program, *_]:
            assert program != "pip" and entry_points(group="console_scripts", name=program)


class _Parsed(Exception):
    pass


def _parse_as(script, arguments):
    """Run a recipe or benchmark up to where it has read its arguments."""
    if "argparse" not in vars(script):
        assert callable(script.main) and not arguments
        return
    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(*given):
        raise _Parsed(parse(*given))

    with (
        patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop),
        patch.object(sys, "argv", ["", *arguments]),
    ):
        try:
            script.main()
        except _Parsed:
            return
        except SystemExit as error:
            raise AssertionError(f"{script.__name__} refuses {arguments}") from error
    raise AssertionError(f"{script.__name__} read no arguments")
