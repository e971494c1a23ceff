"""Training one phase: stochastic gradient descent, with the epoch chosen on dev (section 5)."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from corevent.errors import CoreventError
from corevent.progress import Progress
from corevent.systems.window.features import Indices, Windows
from corevent.systems.window.network import Network, Pretrained
from corevent.systems.window.settings import Settings
from corevent.systems.window.vectors import Floats

# An epoch of a tiny corpus is a handful of steps: too few to judge that learning has stalled, or to learn.
_FEWEST_STEPS = 1_000
# The paper's choice for nuggets and realis, used where there is no dev set to choose by.
_BLIND_EPOCHS = 8


@dataclass(frozen=True)
class Examples:
    """Windows and their gold tags. Under the sentence criterion `lengths` divides them into sentences."""

    windows: Windows
    gold: Indices
    tags: int
    lengths: Indices | None = None


@dataclass(frozen=True)
class Trainer:
    """What the phases share."""

    settings: Settings
    pretrained: Pretrained
    seed: int
    progress: Progress

    def fit(
        self, phase: str, examples: Examples, judge: Callable[[Network], float] | None
    ) -> tuple[Network, int]:
        """Return the network of the epoch that `judge` rates highest, and that epoch's number."""
        settings, rng = self.settings, np.random.default_rng(self.seed)
        network = Network.start(
            examples.windows,
            self.pretrained,
            hidden=settings.hidden_units,
            tags=examples.tags,
            sentences=examples.lengths is not None,
            rng=rng,
        )
        enough = math.ceil(_FEWEST_STEPS / math.ceil(len(examples.gold) / settings.batch_size))
        last = settings.epochs if judge else min(settings.epochs, max(_BLIND_EPOCHS, enough))
        if exact := settings.exact_epochs(phase):
            last, judge = exact, None
        best, best_epoch, best_figure = network, last, -math.inf
        for epoch in range(1, last + 1):
            reached = self._run_epoch(f"{phase}, epoch {epoch}", network, examples, epoch, rng)
            figure = judge(reached) if judge else epoch
            if figure > best_figure:
                best, best_epoch, best_figure = reached, epoch, figure
            elif epoch - best_epoch >= max(settings.patience, enough):
                break
        if judge:
            self.progress.note(f"{phase}: kept epoch {best_epoch}, with {best_figure:.1f} on dev.")
        else:
            self.progress.note(f"{phase}: {last} epochs, {'as asked' if exact else 'no dev set'}.")
        return best, best_epoch

    def _run_epoch(
        self, task: str, network: Network, examples: Examples, epoch: int, rng: np.random.Generator
    ) -> Network:
        """Descend through all examples once. Return a copy of the network: the mean of its snapshots."""
        settings = self.settings
        rate = settings.rate(epoch)
        windows, frozen = examples.windows.ids, epoch > settings.vector_epochs
        batches = list(_batches(examples, settings.batch_size, rng))
        stretches = np.array_split(np.arange(len(batches)), min(settings.snapshots, len(batches)))
        mean = {name: np.zeros_like(values) for name, values in network.parameters.items()}
        with np.errstate(all="ignore"):
            for stretch in stretches:
                for step in stretch:
                    if step % 200 == 0:
                        self.progress.step(task, int(step), len(batches))
                    tokens, lengths = batches[step]
                    ids = {table: rows[tokens].astype(np.intp) for table, rows in windows.items()}
                    kept, gold = _dropout(ids, settings.dropout, rng), examples.gold[tokens]
                    network.descend(ids, gold, lengths, rate=rate / len(tokens), frozen=frozen, kept=kept)
                for name, values in network.parameters.items():
                    mean[name] += values / len(stretches)
        self.progress.step(task, len(batches), len(batches))
        if not all(np.isfinite(values).all() for values in mean.values()):
            raise CoreventError(
                f"training diverged ({task}). Try a learning rate below {settings.learning_rate}."
            )
        return replace(network, parameters=mean)


def _batches(examples: Examples, size: int, rng: np.random.Generator) -> Iterator[tuple[Indices, Indices]]:
    """Shuffle tokens or sentences into batches of `size` tokens or just over. Yield tokens and lengths."""
    lengths = np.ones_like(examples.gold) if examples.lengths is None else examples.lengths
    order = rng.permutation(len(lengths))
    starts, lengths = (lengths.cumsum() - lengths)[order], lengths[order]
    bounds = np.append(0, lengths.cumsum())
    tokens = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)
    first = 0
    while first < len(lengths):
        last = min(int(bounds.searchsorted(bounds[first] + size)), len(lengths))
        yield tokens[bounds[first] : bounds[last]], lengths[first:last]
        first = last


def _dropout(ids: Mapping[str, Indices], share: float, rng: np.random.Generator) -> dict[str, Floats]:
    """Draw a factor for each looked-up vector: 0 if dropped, and for the rest enough to make up for it."""
    if not share:
        return {}
    return {
        table: (rng.random((*rows.shape, 1), dtype=np.float32) >= share).astype(np.float32) / (1 - share)
        for table, rows in ids.items()
    }
