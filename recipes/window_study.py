"""The runs behind the window system's tables: a corpus, its scoring, and a cache of finished rows."""

import hashlib
import json
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

import corevent
from corevent import Document, Mention, Progress
from corevent.systems.corpus import hold_out, layer_counts
from corevent.systems.linguistics import load_parser
from corevent.systems.window.linker import Linker, chained, corefer, rechained, train_linker
from corevent.systems.window.settings import Settings
from corevent.systems.window.training import open_pretrained, parse
from recipes.data import split

Result = dict[str, Any]


class Notes(Progress):
    def note(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Corpus:
    """Three splits. `tac` is the folder that the test set came from, if it is TAC's."""

    name: str
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    tac: Path | None = None

    @classmethod
    def shared(cls, name: str) -> "Corpus":
        return cls(name, *(split(name, part) for part in ("train", "dev", "test")))

    @classmethod
    def of_tac(cls, training: Path, evaluation: Path) -> "Corpus":
        """Read the LDC's two folders, and hold out a quarter of the training documents as the paper does."""
        train, dev = hold_out(corevent.read(training, format="ere"), 0.25, seed=0)
        return cls("tac2015", train, dev, corevent.read(evaluation, format="ere"), evaluation)


@dataclass(frozen=True)
class Study:
    """Runs on one corpus. `options` apply to all of them, and `ablation` to those of tables 2 to 4."""

    corpus: Corpus
    folder: Path
    options: Mapping[str, Any] = field(default_factory=dict)
    ablation: Mapping[str, Any] = field(default_factory=dict)
    ablation_share: float = 1.0

    def full_system(self) -> Result:
        """Train every layer, and score the test set from raw text, from gold spans and from gold labels."""

        def run() -> Result:
            corpus, start = self.corpus, time.process_time()
            extractor = corevent.train(
                corpus.train, dev=corpus.dev or None, system="window", progress=Notes(), **self.options
            )
            seconds = time.process_time() - start
            extractor.save(self.folder / f"{corpus.name}-model")
            modes = {"raw": {}, "spans": {"keep_mentions": True}, "labels": {"keep_labels": True}}
            return {
                mode: self._score(
                    list(extractor.pipe(corpus.test, **keep)), mode, confusion=True, intervals=True
                )
                for mode, keep in modes.items()
            } | {"seconds": seconds}

        return self._cached("full system", {}, run)

    def nuggets(self, **options: Any) -> Result:
        """Train the first phase alone, on a share of the training set, and return its plain score."""
        options = {**self.ablation, **options}

        def run() -> Result:
            corpus, typed = self.corpus, options.get("direct", False)
            share = corpus.train[:: round(1 / self.ablation_share)]
            train, dev = ([_unlabelled(document, typed) for document in part] for part in (share, corpus.dev))
            extractor = corevent.train(train, dev=dev or None, system="window", **{**self.options, **options})
            return self._score(list(extractor.pipe(corpus.test)), "ablation")["nuggets"]["plain"]

        return self._cached(f"nuggets, share {self.ablation_share}", options, run)

    def links(self, **options: Any) -> Result:
        """Train the linker alone. Return its accuracy on dev's pairs, and test scores on gold labels."""

        def run() -> Result:
            settings, corpus = Settings(**{**self.options, **options}), self.corpus
            parser = load_parser(settings.spacy_model)
            train, dev, test = (
                parse(part, parser, Progress()) for part in (corpus.train, corpus.dev, corpus.test)
            )
            linker = train_linker(train, dev, settings, open_pretrained(settings, Progress())[0])
            if linker is None:
                raise corevent.CoreventError(
                    f"{corpus.name} has no chains to learn. Give a folder with hoppers."
                )
            found = [rechained(p.document, linker.chains(p, p.document.mentions)) for p in test]
            return self._score(found, "links") | _pair_accuracy(linker, dev) | {"threshold": linker.threshold}

        return self._cached("links", options, run)

    def linked_by(self, key: Callable[[Mention], Any]) -> Result:
        """Score the baseline that puts gold mentions with the same key in one chain."""
        found = []
        for document in self.corpus.test:
            keys = list(map(key, document.mentions))
            found.append(rechained(document, list(map(keys.index, keys))))
        return self._score(found, "baseline")

    def _score(self, found: list[Document], name: str, **options: Any) -> Result:
        """Score the test set. TAC's goes through TBF, in tokens if it has tables, as in 2015."""
        tac = self.corpus.tac
        if tac is None:
            return corevent.score(self.corpus.test, found, **options)
        tables = str(tac) if any(tac.rglob("*.tab")) else None
        sides = []
        for side, documents in (("gold", self.corpus.test), (name, found)):
            path = self.folder / f"{side}.tbf"
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "tbf cannot hold")
                corevent.write(documents, path, token_tables=tables)
            sides.append(corevent.read(path, token_tables=tables) if tables else documents)
        return corevent.score(*sides, evmeval="1.6", **options)

    def _cached(self, kind: str, options: Mapping[str, Any], run: Callable[[], Result]) -> Result:
        """Run once for each corpus and set of options, so that an interrupted recipe resumes."""
        corpus = self.corpus
        counts = [layer_counts(part) for part in (corpus.train, corpus.dev, corpus.test)]
        key = json.dumps([kind, corpus.name, counts, asdict(Settings(**{**self.options, **options}))])
        path = self.folder / "rows" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
        if not path.exists():
            Notes().note(f"Running {corpus.name}: {kind} {options or ''}")
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(run()), encoding="utf-8")
            partial.replace(path)
        return json.loads(path.read_text(encoding="utf-8"))


def _pair_accuracy(linker: Linker, dev: Sequence[Any]) -> Result:
    right = positive = total = 0
    for parsed in dev:
        later, earlier, probability = linker.links(parsed, chained(parsed))
        gold = corefer(chained(parsed), later, earlier)
        right += int(np.sum((probability > 0.5) == gold))
        positive += int(gold.sum())
        total += len(gold)
    share = 100 / max(total, 1)
    return {"accuracy": share * right, "majority": share * max(positive, total - positive)}


def _unlabelled(document: Document, typed: bool) -> Document:
    """Drop the layers that a row does not need, so that their phases are not trained."""
    kept = (replace(mention, realis=None, chain=None) for mention in document.mentions)
    return document.with_mentions(kept if typed else (replace(m, type=None, typed=False) for m in kept))
