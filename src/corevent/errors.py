"""What corevent raises and warns of."""

import importlib
import warnings
from types import ModuleType


class CoreventError(Exception):
    """A mistake that the user can correct. The message names the place and the fix."""


class InputError(CoreventError):
    """A file, or one record of it, that cannot be read."""

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(place, reason)
        self.place = place
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class UnreadableFile(InputError):
    """A file that gives no document, or none from some place on."""


class CoreventWarning(UserWarning):
    """Something was corrected or left out, and the work went on."""


def warn(message: str, *, stacklevel: int = 2) -> None:
    """Give a `CoreventWarning`. `stacklevel` counts from the caller, as that of `warnings.warn` does."""
    warnings.warn(message, CoreventWarning, stacklevel=stacklevel + 1)


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or say which command installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise CoreventError(
            f'this needs {error.name}, which is not installed. In corevent\'s folder, run: pip install ".[{extra}]"'
        ) from error
