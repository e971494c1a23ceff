"""The neural system's training options."""

from dataclasses import dataclass

from corevent.options import Options, option


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """Options left at None are chosen from the size of the corpus and of the encoder."""

    encoder: str | None = option(
        None,
        "A Hugging Face encoder or folder, or a corevent model, to start from instead of the embedded model.",
    )
    epochs: int | None = option(None, "Passes over the data. By default, more for a smaller corpus.", least=1)
    learning_rate: float | None = option(
        None, "The encoder's peak learning rate. By default, lower for a larger encoder.", least=1e-7, most=1
    )
    batch_subwords: int | None = option(None, "Subwords in a training step.", least=16)
    window_subwords: int = option(256, "Subwords that the encoder reads at once.", least=64, most=4096)
    dev_share: float = option(
        0.15, "The share of documents held out when no dev set is given.", least=0, most=0.5
    )
    teacher: str | None = option(
        None, "A larger encoder or corevent model, whose probabilities the model learns."
    )
    teacher_epochs: int | None = option(
        None,
        "The teacher's passes over the data. With 0, it is a corevent model that teaches as it is.",
        least=0,
    )
    plain_linker_share: float | None = option(
        None, "The logistic baseline's share of each link. By default, chosen on dev.", least=0, most=1
    )
    closed_types: tuple[str, ...] = option((), "Inventories outside which events are not reported.")
    precision: str = option(
        "auto",
        "The saved encoder's arithmetic. auto takes int8 unless it measurably costs span F1 on dev.",
        choices=("auto", "int8", "float32"),
    )
    device: str = option(
        "auto", "Where to train. auto takes a GPU if there is one.", choices=("auto", "cpu", "cuda")
    )
    checkpoints: str | None = option(None, "A folder for the state from which an interrupted run continues.")
