"""`corevent info`."""

from typing import Annotated

import typer

from corevent import store
from corevent.cli.arguments import MODEL_HELP, Revision
from corevent.cli.reporting import results
from corevent.display.info import show_info


def info(
    model: Annotated[str | None, typer.Argument(metavar="MODEL", help=MODEL_HELP)] = None,
    *,
    revision: Revision = None,
) -> None:
    """Show a model's labels, training data, scores and known weaknesses.

    Examples:
      corevent info
      corevent info my-model
    """
    show_info(store.open_model(model, revision=revision), results())
