"""Sparing a command the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """Scoring and linking make many small objects and no cycles, so looking for cycles only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
