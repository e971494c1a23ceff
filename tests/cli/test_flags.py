from dataclasses import dataclass

import pytest
import typer
from typer.testing import CliRunner

from corevent.cli.flags import with_flags
from corevent.options import Options, option


@dataclass(frozen=True, kw_only=True)
class First(Options):
    epochs: int = option(3, "Passes.")
    word_net: bool = option(True, "Use it.")
    labels: tuple[str, ...] = option((), "Labels.")


@dataclass(frozen=True, kw_only=True)
class Second(Options):
    epochs: int | None = option(20, "Passes.")


def invoke(*arguments):
    app = typer.Typer()

    @app.command()
    @with_flags("given", "Training", first=First, second=Second)
    def command(*, given):
        print(given)

    return CliRunner().invoke(app, arguments, env={"COLUMNS": "200"}).output


@pytest.mark.parametrize(
    ("arguments", "given"),
    [
        ([], {}),
        (["--epochs", "0"], {"epochs": 0}),
        (["--no-word-net"], {"word_net": False}),
        (["--labels", "a, b,", "--labels", "c"], {"labels": ("a", "b", "c")}),
    ],
)
def test_a_command_gets_what_was_given_and_no_defaults(arguments, given):
    assert invoke(*arguments) == f"{given}\n"


def test_the_help_gives_each_owners_default():
    words = " ".join(invoke("--help").replace("│", " ").split())
    assert "For first: Passes. Default: 3. For second: Passes. Default: 20." in words
