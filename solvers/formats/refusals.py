"""Refusals that the reader treats apart."""

from solvers.runtime.errors import InputError

AS_COSTS = "If this is a maze of costs, add cells=costs."


class NoProblem(InputError):
    """The file holds something else altogether, not a problem with a fault in it."""


def no_form(remark: str = "", line: int | None = None) -> NoProblem:
    where = "docs/inputs.md shows the forms of boards and mazes, and docs/graphs.md those of graphs."
    return NoProblem(" ".join(filter(None, ["this file is in no form that Pathfolio reads.", remark, where])), line)


def needs_option(message: str, line: int | None = None, sort: type[InputError] = InputError) -> InputError:
    """For a message whose mend is an option: a user who gave a bare file has yet to learn where one goes."""
    return sort(f'{message} Options go in --with "…", or after the file\'s name in a list.', line)
