"""Training the neural system: the stages of a run, in order."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any

import torch

from corevent import store
from corevent.document import Document
from corevent.errors import CoreventError
from corevent.model import Manifest, Model
from corevent.progress import Progress
from corevent.systems import usable_cores
from corevent.systems.neural import (
    distillation,
    export,
    graph,
    lessons,
    pretrained,
    runtime,
    tempering,
    type_priors,
)
from corevent.systems.neural.checkpoints import Checkpoint, checkpoint
from corevent.systems.neural.curriculum import Curriculum, limitations, plan, teaches
from corevent.systems.neural.decoding import Decoding
from corevent.systems.neural.evidence import Floats
from corevent.systems.neural.examination import Examination
from corevent.systems.neural.fitting import Schedule, default_schedule, fit
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.layout import REALIS_LAYER
from corevent.systems.neural.lessons import Lesson
from corevent.systems.neural.network import Network
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.windows import Window

# The most span F1 on dev that rounding the encoder to int8 may cost.
_EXPORT_COST = 0.3
# Rounding flips a few close calls either way. That moves F1 by about this, over the root of dev's mentions.
_EXPORT_NOISE = 10


def train(
    documents: Sequence[Document],
    dev: Sequence[Document],
    settings: Settings,
    *,
    seed: int,
    progress: Progress,
) -> Model:
    """Learn from the documents, through a teacher if there is one; tune on dev; export."""
    if settings.teacher_epochs is not None and not settings.teacher:
        raise CoreventError("teacher_epochs is given, but no teacher: name one, or leave it out")
    curriculum = plan(documents)
    for document in dev:
        # A mistake here would otherwise show only after some epochs.
        teaches(document)
    if unknown := set(settings.closed_types) - set(curriculum.layout.inventories):
        raise CoreventError(
            f"closed_types names {min(unknown)!r}, which is no inventory of the training data"
        )
    for note in limitations(documents):
        progress.note(f"  {note}")
    trainer = _Trainer(documents, dev, curriculum, settings, seed, progress)
    network = trainer.network(settings.encoder, 1 if settings.teacher else len(curriculum.notions))
    course = (
        trainer.distilled(settings.teacher) if settings.teacher else lessons.prepare(documents, curriculum)
    )
    chosen = {name: getattr(settings, name) for name in ("epochs", "learning_rate", "batch_subwords")}
    schedule = trainer.fit(network, course, "model", settings.window_subwords, chosen)
    return trainer.package(network, schedule)


@dataclass(frozen=True)
class _Trainer:
    documents: Sequence[Document]
    dev: Sequence[Document]
    curriculum: Curriculum
    settings: Settings
    seed: int
    progress: Progress

    def network(self, encoder: str | None, notions: int) -> Network:
        if self.settings.device == "cuda" and not torch.cuda.is_available():
            raise CoreventError("PyTorch finds no GPU here. Leave the device at auto, or set it to cpu.")
        device = torch.device(
            "cuda" if self.settings.device != "cpu" and torch.cuda.is_available() else "cpu"
        )
        torch.manual_seed(self.seed)
        return Network(pretrained.open_encoder(encoder), self.curriculum.layout, notions, device)

    def fit(
        self, network: Network, course: list[Lesson], stage: str, window: int, chosen: dict[str, Any]
    ) -> Schedule:
        schedule = default_schedule(network, course, window, self.seed)
        schedule = replace(schedule, **{name: value for name, value in chosen.items() if value is not None})
        saved = self._checkpoint(stage, network.start.name, schedule, self._teacher_identity)

        def examine() -> dict[str, float]:
            return Examination(self.dev, network.reader(schedule.window_subwords)).scores(Decoding())

        fit(network, course, schedule, examine, saved, self.progress)
        return schedule

    def distilled(self, name: str) -> list[Lesson]:
        """Have a teacher label all the text."""
        whole = lessons.prepare(self.documents, self.curriculum, whole=True)
        saved = self._checkpoint("beliefs", self._teacher_identity, self.seed)
        if not (beliefs := saved.load()):
            teacher = (self._ready_teacher if self.settings.teacher_epochs == 0 else self._trained_teacher)(
                name
            )
            beliefs = distillation.consult(teacher, whole, self.curriculum.layout, self.progress)
            saved.save(beliefs)
        return distillation.enrich(whole, beliefs, self.curriculum.layout)

    @cached_property
    def _teacher_identity(self) -> object:
        """What tells teachers apart. A folder may be given another model between runs."""
        name, epochs = self.settings.teacher, self.settings.teacher_epochs
        if epochs == 0:
            return [zlib.crc32(each) for each in store.open_model(name).files.values()]
        return name and (name, epochs)

    def _trained_teacher(self, name: str) -> Reader:
        teacher = self.network(name, len(self.curriculum.notions))
        course = lessons.prepare(self.documents, self.curriculum)
        schedule = self.fit(teacher, course, "teacher", 384, {"epochs": self.settings.teacher_epochs})
        return teacher.reader(schedule.window_subwords)

    def _ready_teacher(self, name: str) -> Reader:
        model = store.open_model(name)
        if model.manifest.system != "neural":
            raise CoreventError(f"{name} is a {model.manifest.system} model, but a teacher must be neural")
        system, layout = runtime.load(model, device="cpu"), self.curriculum.layout
        shared = distillation.shared_layers(system.heads.layout, layout)
        lacking = [layer for layer in layout.layers if layer not in shared]
        if lacking := lacking + ["links"] * (layout.chains and not system.heads.layout.chains):
            self.progress.note(
                f"The teacher has other labels or none, so it does not teach: {', '.join(lacking)}."
            )
        read = partial(system.encoder.read, threads=usable_cores())
        heads = distillation.calibrated(system.heads, system.decoding)
        return Reader(heads, system.vocabulary, system.window_subwords, read)

    def package(self, network: Network, schedule: Schedule) -> Model:
        """Choose the thresholds, then the fastest arithmetic that keeps the dev score."""
        reader = network.reader(schedule.window_subwords)
        heads, share, examination = self._tempered(reader)
        decoding = examination.tune(Decoding(closed=self.settings.closed_types))
        before = examination.scores(decoding).get("span_f1", 0)
        mentions = sum(len(document.mentions) for document in self.dev)
        allowed = max(_EXPORT_COST, _EXPORT_NOISE / max(mentions, 100) ** 0.5)
        for precision, encoder in export.versions(network.encoder, self.settings.precision):  # noqa: B007
            read = partial(runtime.Encoder(encoder).read, threads=usable_cores())
            scores = Examination(self.dev, replace(reader, heads=heads, read=read)).scores(decoding)
            cost = before - scores.get("span_f1", 0)
            if cost <= allowed:
                break
        if scores:
            self.progress.note(f"Exported as {precision}, which moves span F1 on dev by {-cost:+z.2f}.")
        layout = network.layout
        named = {
            layer: [label for label in labels if label is not None] for layer, labels in layout.layers.items()
        }
        settings = asdict(self.settings) | asdict(schedule) | {"encoder": network.start.name}
        settings["teacher"] = self.settings.teacher and pretrained.shown_name(self.settings.teacher)
        manifest = Manifest(
            system="neural",
            types={name: named[name] for name in layout.inventories},
            realis=named.get(REALIS_LAYER, []),
            chains=layout.chains,
            settings={name: value for name, value in settings.items() if name != "checkpoints"}
            | {"device": network.device.type, "precision": precision, "plain_linker_share": share},
            parameters={
                "layout": asdict(layout),
                "decoding": asdict(decoding),
                "window_subwords": schedule.window_subwords,
                "export_cost": round(cost, 2),
            },
            resources={"encoder": network.start.name},
            dev_scores={name: round(score, 2) for name, score in scores.items()},
            versions={name: version(name) for name in ("torch", "transformers", "onnxruntime", "tokenizers")},
        )
        return Model(manifest, _files(network, heads) | {runtime.ENCODER: encoder})

    def _tempered(self, reader: Reader) -> tuple[Heads, float, Examination]:
        """Add the type priors if they help on dev, then the plain linker, by the share that links dev best."""
        encoded: list[tuple[Window, Floats]] = []

        def read_once(windows: Sequence[Window]) -> Iterator[tuple[Window, Floats]]:
            encoded[:] = encoded or reader.read(windows)
            return iter(encoded)

        def examine(heads: Heads) -> Examination:
            return Examination(self.dev, replace(reader, heads=heads, read=read_once))

        heads = reader.heads
        if heads.layout.inventories:
            leant = type_priors.add(heads, self.documents, self.curriculum)
            heads = max(leant, heads, key=lambda each: examine(each).typing())
        if not heads.layout.chains:
            return heads, 0.0, examine(heads)
        typical = [document for document in self.documents if teaches(document).typical and document.mentions]
        plain = tempering.plain_linker(reader, lessons.prepare(typical, self.curriculum))

        def trial(share: float) -> tuple[Heads, float, Examination]:
            blended = tempering.blend(heads, plain, share)
            return blended, share, examine(blended)

        given = self.settings.plain_linker_share
        shares = tempering.SHARES if given is None else [given]
        return max(map(trial, shares), key=lambda each: each[2].linking())

    def _checkpoint(self, stage: str, *settings: object) -> Checkpoint:
        return checkpoint(self.settings.checkpoints, stage, [*self.documents, *self.dev], settings)


def _files(network: Network, heads: Heads) -> dict[str, bytes]:
    files = runtime.heads_file(heads.weights) | {runtime.TOKENIZER: network.start.tokenizer_json.encode()}
    if graph.is_supported(network.encoder.config):
        files[runtime.ENCODER_CONFIG] = pretrained.describe(network.start)
    return files
