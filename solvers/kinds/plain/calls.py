"""A problem's functions, as a growing search calls them, and the methods that it may have besides."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from solvers.search.records import Drawing, State
from solvers.search.wording import action_names, drawing_of, name_order, plain_text

Successors = Callable[[State], Iterable[tuple[Any, State, float]]]
Estimate = Callable[[State], float]


class Calls(NamedTuple):
    thing: object  # whose they are
    start: State
    is_goal: Callable[[State], object]
    successors: Successors  # its actions need not be names yet
    heuristics: dict[str, Estimate]
    makes_states: Callable[..., Any]  # the function that is at fault for a bad state
    makes_costs: Callable[..., Any]
    as_theirs: Callable[[State], Any] = lambda state: state  # a state as their own methods take it


def in_order(successors: Successors, order: tuple[str, ...], label: Callable[[State], str]) -> Successors:
    """By the names of their states, or as the rules list their actions."""
    names = [name.casefold() for name in order]

    def rank(successor: tuple[Any, State, float]) -> Any:
        if names == ["name"]:
            return name_order(successor[1], label(successor[1]))
        name = action_names(successor[:1])[0].casefold()
        return names.index(name) if name in names else len(names)

    return (lambda state: sorted(successors(state), key=rank)) if order else successors


def drawing_by(thing: object, state: State) -> Drawing | None:
    """By its method `draw`. A state that prints itself on several lines needs none."""
    draw = getattr(thing, "draw", None)
    drawn = draw(state) if callable(draw) and inspect.signature(draw).parameters else None
    if drawn is None and "\n" in (text := plain_text(state)).strip():
        drawn = text
    return None if drawn is None else drawing_of(drawn) or [""]


def of_one_state(function: Callable[..., float], thing: object) -> Estimate:
    """A heuristic takes a state, and may take the problem too, as Berkeley's do."""
    try:
        inspect.signature(function).bind(None, thing)
    except (TypeError, ValueError):
        return function
    return lambda state: function(state, thing)
