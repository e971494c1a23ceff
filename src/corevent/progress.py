"""How long work tells of itself, without the library printing anything."""


class Progress:
    """Hears of long work, and ignores it. Override these methods to show it."""

    def note(self, message: str) -> None:
        """Receive a line worth keeping on the screen."""

    def step(self, task: str, done: int, total: int) -> None:
        """Receive how far a task has come. It is over when `done` reaches `total`."""


def show_scores(scores: dict[str, float]) -> str:
    """Write dev scores for a person."""
    named = ", ".join(f"{name.replace('_', ' ')} {score:.1f}" for name, score in scores.items())
    return named.replace("f1", "F1").replace("conll", "CoNLL")
