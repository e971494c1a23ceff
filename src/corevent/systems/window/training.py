"""Training the three phases and the linker."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from corevent.errors import CoreventError, require
from corevent.model import Manifest, Model
from corevent.progress import Progress
from corevent.systems.corpus import Corpus, annotated_mentions
from corevent.systems.linguistics import Parser, load_parser, load_wordnet
from corevent.systems.window import storage
from corevent.systems.window.descent import Trainer
from corevent.systems.window.features import Parsed, windows
from corevent.systems.window.labels import Labels, train_labeller
from corevent.systems.window.linker import train_linker
from corevent.systems.window.network import Pretrained
from corevent.systems.window.nuggets import single_tagged, train_tagger
from corevent.systems.window.settings import Settings
from corevent.systems.window.vectors import Vectors, open_vectors


def train(documents: Corpus, dev: Corpus, settings: Settings, *, seed: int, progress: Progress) -> Model:
    """Train a network for each layer that the documents annotate, and a linker if they have chains."""
    parser = load_parser(settings.spacy_model)
    linked = any(len(chain) > 1 for document in documents for chain in document.chains)
    libraries = {name: version(name) for name in ("numpy", "spacy")}
    resources = dict(parser.resources)
    # Whatever is missing is reported now, not after the networks have trained.
    if linked:
        libraries["xgboost"] = require("xgboost", extra="papers").__version__
    if "wordnet" in settings.features or (linked and "synset" in settings.pair_features):
        resources |= load_wordnet().resources
    pretrained, sources, files = open_pretrained(settings, progress)
    resources |= {f"{table}_vectors": source["resource"] for table, source in sources.items()}
    corpus, held = parse(documents, parser, progress), parse(dev, parser, progress, "Parsing dev")
    _report_limits(corpus, progress)

    # More threads only slow such small products down, and would make the result depend on their number.
    with threadpool_limits(1):
        phases, network_files = _train_phases(Trainer(settings, pretrained, seed, progress), corpus, held)
    files |= network_files
    parameters: dict[str, Any] = {"phases": phases, "vectors": sources}
    linker = train_linker(corpus, held, settings, pretrained) if linked else None
    if linker:
        progress.note(f"Chains: {settings.trees} trees, linking above a probability of {linker.threshold}.")
        files |= storage.linker_files(linker)
        parameters["link_threshold"] = linker.threshold
    elif linked:
        progress.note(
            "Chains: no two annotated mentions of compatible types corefer, so none will be linked."
        )
    types = [name for name in phases.get("type", phases["nuggets"])["labels"] if name is not None]
    manifest = Manifest(
        system="window",
        types={"corpus": types} if types else {},
        realis=phases["realis"]["labels"] if "realis" in phases else [],
        chains=linker is not None,
        settings=asdict(settings) | {"seed": seed},
        parameters=parameters,
        resources=resources,
        versions=libraries,
    )
    return Model(manifest, files)


def parse(documents: Corpus, parser: Parser, progress: Progress, task: str = "Parsing") -> list[Parsed]:
    """Analyse each document, once for all phases."""
    corpus = []
    for done, document in enumerate(documents, 1):
        corpus.append(Parsed(document, parser.analyse(document.text)))
        progress.step(task, done, len(documents))
    return corpus


def _train_phases(
    trainer: Trainer, corpus: Sequence[Parsed], held: Sequence[Parsed]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Train the networks of section 5, for nuggets, types and realis. Return their records and files."""
    settings = trainer.settings
    train = corpus, windows(corpus, settings.features, settings.window)
    dev = (held, windows(held, settings.features, settings.window)) if held else None
    types, realis = Labels.of("type", corpus), Labels.of("realis", corpus)
    if settings.direct and types.names:
        tagger, epoch = train_tagger(trainer, train, dev, len(types.names), types.number_of)
        tagged, later_phases = types.names, [realis]
    else:
        tagger, epoch = train_tagger(trainer, train, dev, 1, lambda mention: 0)
        tagged, later_phases = [], [types, realis]
    phases: dict[str, Any] = {"nuggets": {"labels": tagged, "epoch": epoch, "bias": tagger.bias}}
    files = dict(storage.network_files("nuggets", tagger.network))
    for labels in later_phases:
        if labels.names:
            network, epoch = train_labeller(trainer, train, dev, labels)
            phases[labels.layer] = {"labels": labels.names, "epoch": epoch}
            files |= storage.network_files(labels.layer, network)
    return phases, files


def open_pretrained(
    settings: Settings, progress: Progress
) -> tuple[Pretrained, dict[str, dict[str, str]], dict[str, bytes]]:
    """Return each table's vectors, if any, where a model finds them again, and the files that it keeps."""
    for_tokens = settings.token_vectors or settings.spacy_model
    wanted = {"token": for_tokens, "lemma": settings.lemma_vectors or for_tokens}
    pretrained: dict[str, Vectors] = {}
    sources: dict[str, dict[str, str]] = {}
    files: dict[str, bytes] = {}
    for source in dict.fromkeys(wanted.values()):
        tables = [table for table in wanted if wanted[table] == source]
        use = " and ".join(f"{table}s" for table in tables)
        if (vectors := open_vectors(source, settings.vector_words)) is None:
            reason = "" if source == "none" else f", as {source} has none"
            progress.note(f"No pretrained vectors for {use}{reason}: expect lower scores.")
            continue
        if vectors.words:
            record = {"resource": Path(source).name, "kept_as": f"{tables[0]}_vectors"}
            files |= storage.vector_files(record["kept_as"], vectors)
            extent = "the first" if len(vectors.words) == settings.vector_words else "all"
            progress.note(f"Vectors for {use}: {extent} {len(vectors.words):,} words of {source}.")
        else:
            record = {"resource": load_parser(source).resources["spacy"]}
        pretrained |= dict.fromkeys(tables, vectors)
        sources |= dict.fromkeys(tables, record)
    return pretrained, sources, files


def _report_limits(corpus: Sequence[Parsed], progress: Progress) -> None:
    """Say what one tag a token cannot hold."""
    given = sum(1 for _ in annotated_mentions(parsed.document for parsed in corpus))
    usable = sum(len(parsed.gold) for parsed in corpus)
    if not usable:
        raise CoreventError(
            "every mention of the training data covers only white space. Check their offsets."
        )
    tagged = [(parsed, *pair) for parsed in corpus for pair in single_tagged(parsed)]
    limits = {
        "covering only white space, and so left out": given - usable,
        "sharing a token with an earlier one, and so learnt for chains only": usable - len(tagged),
        "discontinuous, and so tagged on their first piece only": sum(
            tokens[-1] - tokens[0] >= len(tokens) for _, _, tokens in tagged
        ),
        "starting or ending inside a token, and so widened to whole tokens": sum(
            parsed.analysis.tokens[tokens[0]].start < mention.start
            or parsed.analysis.tokens[tokens[-1]].end > mention.end
            for parsed, mention, tokens in tagged
        ),
    }
    for limit, count in limits.items():
        if count:
            progress.note(f"Mentions {limit}: {count:,}.")
