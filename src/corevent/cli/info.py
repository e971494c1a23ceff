"""`corevent info`."""

from typing import Annotated

import typer

from corevent import store
from corevent.cli.arguments import MODEL_HELP, Revision
from corevent.cli.reporting import results
from corevent.display.info import show_info
from corevent.errors import CoreventError
from corevent.model import Manifest


def info(
    model: Annotated[str | None, typer.Argument(metavar="MODEL", help=MODEL_HELP)] = None,
    *,
    revision: Revision = None,
    label_studio: Annotated[
        bool, typer.Option("--label-studio", help="Print a labelling configuration for Label Studio instead.")
    ] = False,
    types: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The configuration's type inventory. Default: the first."),
    ] = None,
) -> None:
    """Show a model's labels, training data, scores and known weaknesses.

    Examples:
      corevent info
      corevent info my-model
      corevent info --label-studio --types ere
    """
    opened = store.open_model(model, revision=revision)
    if label_studio:
        print(_configuration(opened.manifest, types), end="")
    elif types is not None:
        raise CoreventError(
            "--types chooses the labels for --label-studio. Leave it out to see every inventory."
        )
    else:
        show_info(opened, results())


def _configuration(manifest: Manifest, types: str | None) -> str:
    from corevent.formats.labelstudio.configuration import configuration

    if types is not None and types not in manifest.types:
        raise CoreventError(
            f"this model has no type inventory {types!r}. It has: {', '.join(manifest.types) or 'none'}"
        )
    labels = manifest.types[types] if types else next(iter(manifest.types.values()), [])
    return configuration(labels, manifest.roles, manifest.relations)
