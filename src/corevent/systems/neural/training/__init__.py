"""Training the neural system: the stages of a run, in order."""

import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any

import torch

from corevent import store
from corevent.document import Document
from corevent.errors import CoreventError
from corevent.fingerprints import without_later_fields
from corevent.model import Manifest, Model
from corevent.progress import Progress
from corevent.systems import usable_cores
from corevent.systems.neural import runtime
from corevent.systems.neural.encoder import Encoder
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.protocol import Example
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.supervision import supervision
from corevent.systems.neural.training import distillation, examples, export, graph, pretrained
from corevent.systems.neural.training.checkpoints import BegunWithoutLayersError, Checkpoint, checkpoint
from corevent.systems.neural.training.loop import Schedule, default_schedule, fit
from corevent.systems.neural.training.network import Network
from corevent.systems.neural.training.tuning import Tuning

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
    try:
        return _train(documents, dev, settings, seed, progress)
    except BegunWithoutLayersError:
        progress.note(
            "The interrupted run began without arguments, relations and salience, and goes on without them. "
            "To learn them, start afresh: add --no-resume, or name another folder of checkpoints."
        )
    documents, dev = ([without_later_fields(each) for each in part] for part in (documents, dev))
    return _train(documents, dev, settings, seed, progress)


def _train(
    documents: Sequence[Document], dev: Sequence[Document], settings: Settings, seed: int, progress: Progress
) -> Model:
    if settings.teacher_epochs is not None and not settings.teacher:
        raise CoreventError("teacher_epochs is given, but no teacher: name one, or leave it out")
    for document in dev:
        # A mistake here would otherwise show only after some epochs.
        supervision(document)
    heads = Heads.planned(documents, settings)
    for note in (note for head in heads for note in head.limitations()):
        progress.note(f"  {note}")
    trainer = _Trainer(documents, dev, heads, settings, seed, progress)
    network = trainer.network(settings.encoder, heads, exported=True)
    course = trainer.distilled(settings.teacher) if settings.teacher else examples.prepare(documents, heads)
    chosen = {name: getattr(settings, name) for name in ("epochs", "learning_rate", "batch_subwords")}
    schedule = trainer.fit(network, course, "model", settings.window_subwords, chosen)
    return trainer.package(network, schedule)


@dataclass(frozen=True)
class _Trainer:
    documents: Sequence[Document]
    dev: Sequence[Document]
    heads: Heads
    settings: Settings
    seed: int
    progress: Progress

    def network(self, encoder: str | None, heads: Heads, *, exported: bool = False) -> Network:
        if self.settings.device == "cuda" and not torch.cuda.is_available():
            raise CoreventError("PyTorch finds no GPU here. Leave the device at auto, or set it to cpu.")
        device = torch.device(
            "cuda" if self.settings.device != "cpu" and torch.cuda.is_available() else "cpu"
        )
        torch.manual_seed(self.seed)
        start = pretrained.open_encoder(encoder)
        if exported:
            with torch.random.fork_rng([]):
                export.check(start.encoder, start.window(self.settings.window_subwords))
        return Network(start, heads, device)

    def fit(
        self, network: Network, course: list[Example], stage: str, window: int, chosen: dict[str, Any]
    ) -> Schedule:
        schedule = default_schedule(network, course, window, self.seed)
        schedule = replace(schedule, **{name: value for name, value in chosen.items() if value is not None})
        saved = self._checkpoint(stage, network.start.name, schedule, self._teacher_identity)

        def evaluate() -> dict[str, float]:
            return Tuning(self.dev, network.reader(schedule.window_subwords)).report()

        fit(network, course, schedule, evaluate, saved, self.progress)
        return schedule

    def distilled(self, name: str) -> list[Example]:
        """Have a teacher label all the text."""
        whole = [example for document in self.documents for example in examples.cut(document, self.heads)]
        saved = self._checkpoint("beliefs", self._teacher_identity, self.seed)
        if answers := saved.load():
            try:
                return distillation.enrich(whole, answers, self.heads)
            except distillation.StaleAnswersError:
                self.progress.note("The teacher's stored labels do not fit the text, so it labels it again.")
        teacher = _saved_teacher(name) if self.settings.teacher_epochs == 0 else self._trained_teacher(name)
        self._say_what_is_untaught(teacher)
        answers = distillation.consult(teacher, whole, self.heads, self.progress)
        saved.save(answers)
        return distillation.enrich(whole, answers, self.heads)

    @cached_property
    def _teacher_identity(self) -> object:
        """What tells teachers apart. A folder may be given another model between runs."""
        name, epochs = self.settings.teacher, self.settings.teacher_epochs
        return _checksums(name) if epochs == 0 else name and (name, epochs)

    def _trained_teacher(self, name: str) -> Reader:
        heads = self.heads.but(settings=replace(self.settings, teacher=None))
        teacher, course = self.network(name, heads), examples.prepare(self.documents, heads)
        schedule = self.fit(teacher, course, "teacher", 384, {"epochs": self.settings.teacher_epochs})
        return teacher.reader(schedule.window_subwords)

    def _say_what_is_untaught(self, teacher: Reader) -> None:
        layers = (layer for head in self.heads for layer in head.untaught(teacher.heads.get(head.name)))
        if lacking := ", ".join(layers):
            self.progress.note(f"The teacher has other labels or none, so it does not teach: {lacking}.")

    def package(self, network: Network, schedule: Schedule) -> Model:
        """Choose the thresholds, then the fastest arithmetic that keeps the dev score."""
        reader = network.reader(schedule.window_subwords)
        heads, tuning = reader.heads, Tuning(self.dev, reader)
        chosen = {"plain_linker_share": 0.0} | tuning.fit()
        before = tuning.scores(given=False).get("span_f1", 0)
        mentions = sum(len(document.mentions) for document in self.dev)
        allowed = max(_EXPORT_COST, _EXPORT_NOISE / max(mentions, 100) ** 0.5)
        for precision, encoder in export.versions(network.encoder, self.settings.precision):  # noqa: B007
            read = partial(Encoder(encoder).read, threads=usable_cores())
            scores = Tuning(self.dev, replace(reader, read=read)).report()
            cost = before - scores.get("span_f1", 0)
            if cost <= allowed:
                break
        if scores:
            self.progress.note(f"Exported as {precision}, which moves span F1 on dev by {-cost:+z.2f}.")
        settings = asdict(self.settings) | asdict(schedule) | {"encoder": network.start.name}
        settings["teacher"] = self.settings.teacher and pretrained.shown_name(self.settings.teacher)
        manifest = Manifest(
            system="neural",
            **heads.describe(),
            settings={name: value for name, value in settings.items() if name != "checkpoints"}
            | {"device": network.device.type, "precision": precision}
            | chosen,
            parameters={
                "heads": {head.name: head.version for head in heads},
                "layout": heads.parameters.layout,
                "decoding": heads.parameters.decoding,
                "window_subwords": schedule.window_subwords,
                "export_cost": round(cost, 2),
            },
            resources={"encoder": network.start.name},
            dev_scores={name: round(score, 2) for name, score in scores.items()},
            versions={name: version(name) for name in ("torch", "transformers", "onnxruntime", "tokenizers")},
        )
        return Model(manifest, _files(network, heads) | {runtime.ENCODER: encoder})

    def _checkpoint(self, stage: str, *settings: object) -> Checkpoint:
        return checkpoint(self.settings.checkpoints, stage, [*self.documents, *self.dev], settings)


def _checksums(model: str | None) -> list[int]:
    return [zlib.crc32(each) for each in store.open_model(model).files.values()]


def _saved_teacher(name: str | None) -> Reader:
    model = store.open_model(name)
    if model.manifest.system != "neural":
        raise CoreventError(f"{name} is a {model.manifest.system} model, but a teacher must be neural")
    return runtime.load(model, device="cpu").reader(usable_cores())


def _files(network: Network, heads: Heads) -> dict[str, bytes]:
    files = heads.file() | {runtime.TOKENIZER: network.start.tokenizer_json.encode()}
    if graph.is_supported(network.encoder.config):
        files[runtime.ENCODER_CONFIG] = pretrained.describe(network.start)
    return files
