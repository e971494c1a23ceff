"""`corevent train`."""

import shlex
import shutil
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from corevent import formats, store, systems, training
from corevent.cli.arguments import Quiet, SourceFormat, reading_flags
from corevent.cli.flags import flag, with_flags
from corevent.cli.reporting import messages
from corevent.display.progress import ConsoleProgress
from corevent.errors import CoreventError
from corevent.progress import show_scores

_SETTINGS = {name: systems.part(name, "settings").Settings for name in systems.NAMES}


@with_flags("settings", "Training", **_SETTINGS)
@reading_flags
def train(
    inputs: Annotated[list[str], typer.Argument(metavar="TRAIN", help="Annotated files or folders.")],
    *,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the model.")],
    dev: Annotated[
        list[str] | None,
        typer.Option(
            "--dev",
            metavar="DEV",
            help="Annotated data that guides the choice of checkpoints and thresholds; may be repeated. "
            "Default: some of TRAIN is held out.",
        ),
    ] = None,
    system: Annotated[
        str,
        typer.Option(
            metavar="NAME", help=f"One of {', '.join(systems.NAMES)}.", autocompletion=lambda: systems.NAMES
        ),
    ] = "neural",
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of every random choice.")] = 0,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="The most cores to train on. Default: all of them.")
    ] = None,
    resume: Annotated[
        bool, typer.Option(help="Continue an interrupted run of the neural system from FOLDER.checkpoints.")
    ] = True,
    quiet: Quiet = False,
    source_format: SourceFormat = None,
    reading: dict[str, Any],
    settings: dict[str, Any],
) -> None:
    """Train a model on annotated documents. It learns the layers that they annotate.

    Examples:
      corevent train annotated/ -o my-model
      corevent train train.jsonl --dev dev.jsonl -o my-model --seed 1
      corevent train train.jsonl -o my-model --system window
    """
    _check_flags(system, settings)
    store.check_target(output)
    checkpoints = None
    if "checkpoints" in _options(system) and "checkpoints" not in settings:
        settings["checkpoints"] = checkpoints = f"{Path(output).expanduser().resolve()}.checkpoints"
        if not resume:
            shutil.rmtree(checkpoints, ignore_errors=True)
    elif "checkpoints" in settings and not resume:
        raise CoreventError("--no-resume does not empty a folder of your own. Give --checkpoints a new one.")
    # Corpora that are trained on together may well number their documents alike.
    reading.setdefault("allow_repeated_ids", True)
    documents = formats.iter_documents(inputs, format=source_format, **reading)
    held = formats.iter_documents(dev, format=source_format, **reading) if dev else None
    with ConsoleProgress(messages(quiet)) as progress:
        try:
            extractor = training.train(
                documents, dev=held, system=system, seed=seed, progress=progress, threads=threads, **settings
            )
        except KeyboardInterrupt as interruption:
            if "checkpoints" in settings and Path(settings["checkpoints"]).is_dir():
                interruption.add_note(f"The same command goes on from {settings['checkpoints']}.")
            raise
    extractor.save(output)
    if checkpoints is not None:
        shutil.rmtree(checkpoints, ignore_errors=True)
    if scores := extractor.manifest.dev_scores:
        progress.note(f"On dev: {show_scores(scores)}")
    progress.note(f"Saved the model. Use it with: corevent extract -m {shlex.quote(output)} INPUT")


def _options(system: str) -> set[str]:
    return {field.name for field in fields(systems.part(system, "settings").Settings)}


def _check_flags(system: str, given: dict[str, Any]) -> None:
    if foreign := sorted(given.keys() - _options(system)):
        owners = " or ".join(f"--system {name}" for name in systems.NAMES if foreign[0] in _options(name))
        raise CoreventError(
            f"{flag(foreign[0])} is not an option of the {system} system. Leave it out, or use {owners}."
        )
