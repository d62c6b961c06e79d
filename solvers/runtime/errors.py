"""The failures that are told to the user in words, with no traceback of ours."""

from typing import Literal, NamedTuple

Fault = Literal[
    "longer", "illegal", "short", "solvable", "unreadable", "silent", "crash", "time", "output", "memory",
    "order", "cost", "count", "heuristic",
]  # fmt: skip


class Mend(NamedTuple):
    """Options that may read a file. They are named to the user only if they do."""

    condition: str  # follows "If"
    options: str
    may_hide: bool = False  # if the condition is false, a broken level may pass. So it is not named under a check


class InputError(ValueError):
    """Input or options that cannot be used. The message gives the cause and the mend."""

    names_an_option = False

    def __init__(self, message: str, line: int | None = None, *mends: Mend) -> None:
        super().__init__(message)
        self.line, self.mends = line, mends


class UserCodeError(Exception):
    """A user's heuristic or problem raised, or gave something that cannot be used."""


class UnsteadyProblem(UserCodeError):
    """A user's problem gave two answers to one question, so nothing that any search learnt of it holds."""


class BrokenAssumption(Exception):
    """A search met what one of its speed tricks rules out. The fault is ours, and the search has no result."""


def quoted(text: str, most: int = 40) -> str:
    """A user's text, short and printable enough to stand in a message."""
    return repr(text if len(text) <= most else text[:most] + "…")
