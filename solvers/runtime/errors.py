"""The failures that are told to the user in words, with no traceback of ours."""

from typing import Literal

Fault = Literal[
    "longer", "illegal", "short", "solvable", "unreadable", "silent", "crash", "time", "output", "memory",
    "order", "cost", "count", "heuristic",
]  # fmt: skip


class InputError(ValueError):
    """Input or options that cannot be used. The message gives the cause and the mend."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class UserCodeError(Exception):
    """A user's heuristic or problem raised, or gave something that cannot be used."""


class UnsteadyProblem(UserCodeError):
    """A user's problem gave two answers to one question, so nothing that any search learnt of it holds."""


class BrokenAssumption(Exception):
    """A search met what one of its speed tricks rules out. The fault is ours, and the search has no result."""


def quoted(text: str, most: int = 40) -> str:
    """A user's text, short and printable enough to stand in a message."""
    return repr(text if len(text) <= most else text[:most] + "…")
