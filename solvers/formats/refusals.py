"""Refusals that the reader treats apart."""

from solvers.runtime.errors import InputError, Mend

AS_COSTS = Mend("this is a maze of costs", "cells=costs", may_hide=True)
AS_EDGES = Mend("these are a graph's edges", "format=edges")
SAY_WHAT_IT_IS = "docs/inputs.md#what-was-not-understood shows how to say what it is."


class NoProblem(InputError):
    """The file holds something else altogether, not a problem with a fault in it."""


class LacksEnds(InputError):
    """The file was read, but it says neither where to start nor where to end, or only one of them."""


def no_form(remark: str = "", line: int | None = None) -> NoProblem:
    where = (
        "docs/inputs.md shows the forms of boards and mazes, and docs/graphs.md those of graphs. "
        "A few lines of your own Python can read any other, with --problem: see docs/games.md."
    )
    return NoProblem(" ".join(filter(None, ["this file is in no form that Pathfolio reads.", remark, where])), line)


def needs_option(
    message: str, line: int | None = None, *mends: Mend, sort: type[InputError] = InputError
) -> InputError:
    """For a message whose mend is an option: a user who gave a bare file has yet to learn where one goes."""
    error = sort(message, line, *mends)
    error.names_an_option = "=" in message
    return error
