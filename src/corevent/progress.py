"""How long work tells of itself, without the library printing anything."""


class Progress:
    """Hears of long work, and ignores it. Override these methods to show it."""

    def note(self, message: str) -> None:
        """Receive a line worth keeping on the screen."""

    def step(self, task: str, done: int, total: int) -> None:
        """Receive how far a task has come. It is over when `done` reaches `total`."""
