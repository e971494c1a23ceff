"""The training loop."""

import math
import random
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean
from typing import Any

import torch

from corevent.progress import Progress, show_scores
from corevent.systems.neural.heads.protocol import Arrays, Example
from corevent.systems.neural.training import adversary, batches, graph
from corevent.systems.neural.training.checkpoints import BegunWithoutLayersError, Checkpoint
from corevent.systems.neural.training.network import SMALL_WIDTH, Network

_HEAD_LEARNING_RATE = 1e-3
_WARM_UP = 0.08
# The lowest layer learns at this share of the top layer's rate, so it keeps what pretraining taught it.
_LOWEST_SHARE = 0.3
_SCARCE_SUBWORDS = 50_000
_EVALUATIONS = 6
_CHECKPOINT_SECONDS = 20.0
_ESTIMATE_AFTER_STEPS = 10


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to learn."""

    epochs: int
    learning_rate: float
    batch_subwords: int
    window_subwords: int
    seed: int
    word_dropout: float
    """The share of subwords hidden, so that the network judges by context, as it must for words it has not met."""
    adversarial: bool


def default_schedule(network: Network, examples: Sequence[Example], window: int, seed: int) -> Schedule:
    """Suit the schedule to the corpus and the encoder: some sixty steps at least, a few epochs at least."""
    size = max(batches.subwords(examples), 1)
    hidden = network.encoder.config.hidden_size
    rate = 1.5e-4 if hidden <= SMALL_WIDTH else 5e-5 if hidden <= 768 else 2.5e-5
    # A model that already knows events soon has a corpus by heart, and loses on dev from then on.
    fewest, most, budget = (5, 20, 2_000_000) if network.start.heads is None else (3, 6, 600_000)
    batch = min(max(size // 64, 384), 1024)
    if network.laborious:
        fewest, most, budget, batch, rate = 2, min(most, 10), 300_000, min(batch, 512), 2 * rate
    # An example is never split between steps, so long ones make fewer steps than their size suggests.
    steps = max(min(math.ceil(size / batch), sum(example.supervision.repeat for example in examples)), 1)
    epochs = max(min(max(round(budget / size), fewest), most), math.ceil(60 / steps))
    scarce = size < _SCARCE_SUBWORDS
    adversarial = scarce and not network.laborious and graph.is_supported(network.encoder.config)
    return Schedule(
        epochs, rate, batch, network.start.window(window), seed, 0.15 if scarce else 0.04, adversarial
    )


class _Steps(torch.utils.data.Dataset):
    """Every step of a run, made on demand."""

    def __init__(self, network: Network, examples: Sequence[Example], schedule: Schedule) -> None:
        self._vocabulary, self._padding = network.start.vocabulary, network.start.padding
        self._examples, self._schedule = examples, schedule
        self._pointers = [name for head in network.heads for name in head.pointers]
        chance = random.Random(schedule.seed)
        epochs = [
            batches.epoch_steps(examples, schedule.batch_subwords, chance) for _ in range(schedule.epochs)
        ]
        self._steps = [step for epoch in epochs for step in epoch]
        self.epoch_ends = list(accumulate(map(len, epochs)))

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: int) -> Arrays:
        chance = random.Random(f"{self._schedule.seed} {step}")
        examples = [self._examples[index] for index in self._steps[step]]
        size = self._schedule.window_subwords
        windows = [batches.varied_windows(example, self._vocabulary, size, chance) for example in examples]
        return batches.collate(examples, windows, self._padding, self._pointers)


class _Run:
    """All that changes during training."""

    def __init__(self, network: Network, schedule: Schedule) -> None:
        self.network, self.schedule = network, schedule
        self.optimizer = torch.optim.AdamW(_parameter_groups(network, schedule.learning_rate), fused=True)
        self.step = 0
        self.best_score = -math.inf
        self.best: dict[str, torch.Tensor] = {}

    def learn(self, batch: Arrays, total: int) -> None:
        torch.manual_seed(self.schedule.seed * 1_000_003 + self.step)
        done = (self.step + 0.5) / total
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        self.network.train()
        batch = self._masked(
            {name: own.to(self.network.device, non_blocking=True) for name, own in batch.items()}
        )

        def loss() -> torch.Tensor:
            return self.network.loss(batch) / self.schedule.batch_subwords

        if self.schedule.adversarial:
            adversary.backward(self.network.encoder.embeddings, loss)
        else:
            loss().backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.network.eval()
        self.step += 1

    def _masked(self, batch: Arrays) -> Arrays:
        if (mask := self.network.start.mask) is None:
            return batch
        hidden = torch.rand(batch["ids"].shape, device=self.network.device) < self.schedule.word_dropout
        return batch | {"ids": batch["ids"].masked_fill(hidden & batch["attention"], mask)}

    def keep_if_best(self, score: float) -> None:
        if score >= self.best_score:
            self.best_score = score
            self.best = {name: tensor.clone() for name, tensor in self.network.state_dict().items()}

    def tensors(self) -> dict[str, torch.Tensor]:
        parts = {"now": self.network.state_dict(), "best": self.best, **self.optimizer.state_dict()["state"]}
        parts["run"] = {
            "step": torch.tensor(self.step),
            "merit": torch.tensor(self.best_score, dtype=torch.float64),
        }
        return {f"{part}/{name}": tensor for part, own in parts.items() for name, tensor in own.items()}

    def restore(self, tensors: dict[str, torch.Tensor]) -> None:
        parts: dict[str, dict[str, torch.Tensor]] = {}
        for key, tensor in tensors.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = tensor
        # Format 1 hashed a JSONL key such as `salience` as we do, but had no head for it.
        if any(f"weights.{name}" not in parts["now"] for name in self.network.weights):
            raise BegunWithoutLayersError
        # Format 1 saved the weights of idle heads too, and the optimiser numbers them: last, in sorted order.
        heads = sorted(name for name in parts["now"] if name.startswith("weights."))
        idle = set(heads) - self.network.state_dict().keys()
        now, self.best = (
            {n: own for n, own in parts.get(part, {}).items() if n not in idle} for part in ("now", "best")
        )
        self.network.load_state_dict(now)
        self.step, self.best_score = int(parts["run"]["step"]), float(parts["run"]["merit"])
        first = len(list(self.network.encoder.parameters()))
        saved = [*range(first), *(first + place for place, name in enumerate(heads) if name not in idle)]
        moments = {number: parts[str(old)] for number, old in enumerate(saved) if str(old) in parts}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})


def fit(
    network: Network,
    examples: Sequence[Example],
    schedule: Schedule,
    evaluate: Callable[[], dict[str, float]],
    checkpoint: Checkpoint,
    progress: Progress,
) -> None:
    """Train the network, and leave it at the epoch whose dev scores are best on average."""
    steps, run = _Steps(network, examples, schedule), _Run(network, schedule)
    if saved := checkpoint.load():
        run.restore(saved)
        progress.note(f"Resuming from step {run.step:,} of {len(steps):,}.")
    # Early epochs are never the best, since the learning rate is still high.
    evaluated = steps.epoch_ends[:: -math.ceil(schedule.epochs / (_EVALUATIONS + 3))][:_EVALUATIONS]
    first_step, started = run.step, time.monotonic()
    # A large encoder is slow to save, so it is saved more seldom.
    interval = _CHECKPOINT_SECONDS * max(1, network.encoder.num_parameters() / 25e6)
    save_at = started + interval
    for batch in _loader(steps, run.step, network.device):
        run.learn(batch, len(steps))
        progress.step(f"Training {network.start.name}", run.step, len(steps))
        if run.step == first_step + _ESTIMATE_AFTER_STEPS:
            seconds = (time.monotonic() - started) / _ESTIMATE_AFTER_STEPS * (len(steps) - run.step)
            minutes = math.ceil(seconds / 60)
            progress.note(
                f"{schedule.epochs} epochs on the {network.device.type}: about {minutes:,} min to go."
            )
        if run.step in evaluated and (scores := evaluate()):
            run.keep_if_best(fmean(scores.values()))
            progress.note(f"Epoch {steps.epoch_ends.index(run.step) + 1}, on dev: {show_scores(scores)}")
        if time.monotonic() >= save_at:
            checkpoint.save(run.tensors())
            save_at = time.monotonic() + interval
    if run.best:
        network.load_state_dict(run.best)
    network.eval()


def _loader(steps: _Steps, start: int, device: torch.device) -> Any:
    """A GPU would wait for its batches, so there they are made by forked processes."""
    forks = device.type == "cuda" and "fork" in torch.multiprocessing.get_all_start_methods()
    parallel = {"num_workers": 2, "multiprocessing_context": "fork", "pin_memory": True} if forks else {}
    return torch.utils.data.DataLoader(steps, batch_size=None, sampler=range(start, len(steps)), **parallel)


def _parameter_groups(network: Network, rate: float) -> list[dict[str, Any]]:
    depth = network.encoder.config.num_hidden_layers
    groups: dict[float, list[torch.Tensor]] = {}
    for name, parameter in network.encoder.named_parameters():
        layer = re.search(r"\.(\d+)\.", name)
        height = (int(layer[1]) + 1) / depth if layer else float("embed" not in name)
        groups.setdefault(rate * _LOWEST_SHARE ** (1 - height), []).append(parameter)
    heads = {"params": list(network.weights.values()), "peak": _HEAD_LEARNING_RATE}
    return [*({"params": own, "peak": peak} for peak, own in groups.items()), heads]
