"""Small seeded problems on which the usual mistakes show, whatever problems were set."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from solvers.judge.orders import specimens
from solvers.judge.orders.disciplines import Discipline, Face, mistaken
from solvers.judge.orders.following import first_slip
from solvers.search.problem import Problem
from solvers.search.records import State

_MOST_TRIED_STEPS = 150  # of a wrong search on a sample


class Chosen(NamedTuple):
    problem: Problem
    shows: tuple[str, ...]  # the mistakes that it was chosen for
    size: int  # the expansions of a right search


class _TooLong(Exception):
    pass


def chosen_among(
    samples: Iterable[Problem], estimator_of: Callable[[Problem], Callable[[State], float]], forms: Sequence[Discipline]
) -> list[Chosen]:
    """The first samples on which the mistakes show, under each tie-break. The samples grow in size.

    The largest is added, to tell the mistakes apart, and for those that have no name.
    """
    faces = {problem: _face_of(problem, estimator_of(problem)) for problem in samples}
    chosen: dict[Problem, set[str]] = {}
    for name, ways in mistaken(forms).items():
        for wrong in _telling(name, ways):
            for problem in _showing(wrong, forms, {problem: faces[problem] for problem in (*chosen, *faces)}):
                chosen.setdefault(problem, set()).add(name)
    for largest in list(faces)[-1:]:
        chosen.setdefault(largest, set())
    return [
        Chosen(problem, tuple(sorted(names)), len(_order_of(forms[0], specimens.TIE_BREAKS[0], faces[problem])))
        for problem, names in chosen.items()
    ]


def _showing(wrong: Discipline, forms: Sequence[Discipline], faces: dict[Problem, Face]) -> list[Problem]:
    """The first that shows it under every tie-break; else one for each. None if a tie-break always hides it."""

    def shows(problem: Problem, tie_break: specimens.TieBreak) -> bool:
        order = _order_of(wrong, tie_break, faces[problem])
        return bool(first_slip(faces[problem], forms, order, len(order) < _MOST_TRIED_STEPS))

    for problem in faces:
        if all(shows(problem, tie_break) for tie_break in specimens.TIE_BREAKS):
            return [problem]
    firsts = [next((one for one in faces if shows(one, tie_break)), None) for tie_break in specimens.TIE_BREAKS]
    return list(filter(None, firsts)) if all(firsts) else []


def _face_of(problem: Problem, heuristic: Callable[[State], float]) -> Face:
    successors = functools.cache(lambda state: list(problem.successors(state)))
    return Face(problem.start, problem.is_goal, successors, functools.cache(heuristic))


def _telling(name: str, ways: Sequence[Discipline]) -> Sequence[Discipline]:
    """Two mistakes have a second, milder way, which is harder to show."""
    return ways[:2] if name in ("h weighted up", "no closed set") else ways[:1]


def _order_of(discipline: Discipline, tie_break: specimens.TieBreak, face: Face) -> list[State]:
    order: list[State] = []

    def successors(state: State) -> Sequence[tuple[str, State, float]]:
        if order[-1:] != [state]:  # in a function, a repeat in a row may go unseen
            order.append(state)
        if len(order) == _MOST_TRIED_STEPS:
            raise _TooLong
        return face.successors(state)

    with contextlib.suppress(_TooLong):
        specimens.search(discipline, tie_break, face._replace(successors=successors))
    return order
