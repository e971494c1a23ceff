"""`corevent serve`."""

import os
from functools import partial
from typing import Annotated, Any

import typer

from corevent.cli import arguments
from corevent.cli.flags import with_flags
from corevent.cli.reporting import messages
from corevent.errors import CoreventError, require
from corevent.extractor import load
from corevent.server.settings import Limits

_model = partial(typer.Option, rich_help_panel="Model")


@with_flags("limits", "Limits", serve=Limits)
def serve(
    *,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            "--token", metavar="TEXT", help="Require this token. COREVENT_TOKEN sets it out of sight of `ps`."
        ),
    ] = None,
    quiet: arguments.Quiet = False,
    model: Annotated[str | None, _model("--model", "-m", metavar="MODEL", help=arguments.MODEL_HELP)] = None,
    revision: arguments.Revision = None,
    types: Annotated[
        str | None, _model(metavar="NAME", help="The type inventory of a call that names none.")
    ] = None,
    threshold: Annotated[
        float | None, _model(metavar="X", help="The threshold of a call that gives none.")
    ] = None,
    device: Annotated[str, _model(metavar="NAME", help="Where the model runs: cpu or cuda.")] = "cpu",
    limits: dict[str, Any],
) -> None:
    """Serve a model over HTTP: an API, a page to paste text into, and a backend for Label Studio.

    Examples:
      corevent serve
      corevent serve -m my-types --port 9090
    """
    token = os.environ.get("COREVENT_TOKEN") if token is None else token
    if token is not None and not (token := token.strip()):
        raise CoreventError("the token is empty. Give one, or leave out --token and COREVENT_TOKEN.")
    chosen = Limits(**({"workers": 1} if device == "cuda" else {}) | limits)
    running = require("corevent.server.running", extra="serve")
    # The cores go to the workers, which inherit this.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    extractor = load(model, types=types, threshold=threshold, revision=revision, device=device)

    def announce(address: str) -> None:
        messages(quiet).out(f"Serving at {address} (API docs at /docs). Ctrl-C stops it.", highlight=False)

    running.serve(extractor, host, port, chosen, token, announce)
