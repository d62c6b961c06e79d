"""Word of slow one-off work, such as compiling or building tables, for whoever is listening."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

COMPILING = "Compiling solvers that this batch needs. Each is compiled once, and kept for later runs."


class Notice(NamedTuple):
    text: str
    share_done: float | None = None


listeners: list[Callable[[Notice], None]] = []


def announce(text: str, share_done: float | None = None) -> None:
    for listener in listeners:
        listener(Notice(text, share_done))


def warn(text: str) -> None:
    """For what a Python program, which listens to no notices, should hear of too."""
    if listeners:
        announce(text)
    else:
        warnings.warn(text, RuntimeWarning, stacklevel=2)
