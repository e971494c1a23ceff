"""The command line. It only handles arguments: every command is a call of the public interface."""

from corevent.cli.app import main

__all__ = ["main"]
