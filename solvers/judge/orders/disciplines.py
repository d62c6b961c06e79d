"""How a graph search chooses its next state: in each form that textbooks give, and with each usual mistake."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.records import State


class Face(NamedTuple):
    """A problem's plain face, with the heuristic in question."""

    start: State
    is_goal: Callable[[State], bool]
    successors: Callable[[State], Sequence[tuple[str, State, float]]]
    heuristic: Callable[[State], float]


@dataclass(frozen=True)
class Discipline:
    """All but its ties."""

    frontier: Literal["queue", "stack", "priority"]
    g_weight: float = 1
    h_weight: float = 0
    replaces: bool = True  # a later way to a waiting state: on a stack any, and else a cheaper one
    reopens: bool = False
    tests_early: bool = False
    # With a table of reached states, each cheaper way is pushed, and the entry that it outdates may be expanded too.
    stale_entries: Literal["skipped", "cheapest first", "oldest first"] = "skipped"
    backs_up: bool = False  # depth first, it asks for a state's moves again when it comes back to it
    avoids: Literal["expanded states", "its own path", "pushing expanded states", "nothing"] = "expanded states"
    g_is: Literal["the way's cost", "the last step's", "the moves", "a step behind", "summed with h"] = "the way's cost"

    def g_after(self, g: float, cost: float, h: Callable[[], float]) -> float:
        """`h` gives the estimate of the state that is left."""
        match self.g_is:
            case "the last step's":
                return cost
            case "the moves":
                return g + 1
            case "summed with h":
                return g + h() + cost
        return g + cost

    def priority(self, g: float, parents_g: float, h: Callable[[], float]) -> float:
        known = self.g_weight * (parents_g if self.g_is == "a step behind" else g)
        return known + self.h_weight * h() if self.h_weight else known


def discipline_of(algorithm: Algorithm, problem: Problem) -> Discipline | None:
    """Under the problem's rules. None for a search whose order can only be compared with ours."""
    search = algorithm.search
    rules = problem.as_searched_by(algorithm).search_rules.limited_to(search.follows)
    if search.loop != "best-first" or search.frontier not in ("queue", "stack", "priority") or rules.repeats == "path":
        return None
    return Discipline(
        search.frontier,
        algorithm.g_weight,
        algorithm.h_weight,
        replaces=rules.requeue == "yes",
        reopens=search.may_reopen and rules.reopen == "yes",
        tests_early=rules.goal_test == "generated",
    )


def forms_of(ours: Discipline, stated: Collection[str]) -> list[Discipline]:
    """Those that no stated rule excludes. The first is the one that a mistake is explained by."""
    forms = [ours]
    if ours.reopens and "reopen" not in stated:
        forms.append(replace(ours, reopens=False))
    if ours.frontier == "stack":
        if "requeue" not in stated:
            forms.append(replace(ours, replaces=not ours.replaces))
        forms = [replace(form, backs_up=True) for form in forms]
    if "repeats" not in stated and ("reopen" not in stated or ours.reopens):
        if ours.frontier == "stack":
            trees = [replace(form, avoids="its own path") for form in forms if form.replaces]
            forms += trees + [replace(form, stale_entries="cheapest first") for form in forms if not form.replaces]
        else:  # a stale entry need not be expanded, so these take in the forms that skip it
            forms = [replace(forms[-1], stale_entries=way) for way in ("cheapest first", "oldest first")]
    if ours.frontier != "priority" and "goal-test" not in stated:
        forms += [replace(form, tests_early=not ours.tests_early) for form in forms]
    return forms


MISTAKES = {
    "no closed set": "States are expanded again: there is no closed set, or it is not checked when a state is taken.",
    "early goal test": "The goal is tested when it is generated, not when it is taken off the frontier.",
    "late goal test": "The goal is tested when it is taken, but these rules test it when it is generated.",
    "no g": "g is left out: the state with the lowest h is taken.",
    "no h": "h is left out: the state with the lowest g is taken.",
    "h weighted up": "h is multiplied by a weight above 1, as in f = g + 2h.",
    "h weighted down": "h is multiplied by a weight below 1, as in f = g + h/2.",
    "h summed": "h is summed along the way, as when a state's f is taken for its g.",
    "g added": "g is added to h, as A* would do.",
    "last step only": "g is the cost of the last step alone, not of the whole way.",
    "last step dropped": "The priority leaves out the cost of the last step.",
    "costs ignored": "g counts the moves, and not their costs.",
    "cheaper way lost": (
        "A cheaper way to a waiting state is not kept, as when a state is marked as seen when it is pushed."
    ),
    "seen when pushed": "A state is marked as seen when it is pushed, so it does not move up when it is met again.",
    "pushed again": "A waiting state is pushed again when it is met, but these rules leave it where it is.",
    "a stack": "The frontier is a stack, so the search goes depth first.",
    "a queue": "The frontier is a plain queue, so the search goes breadth first.",
    "other ties": "The search is sound, but breaks ties or orders moves in another way than the rules say.",
}


def mistaken(forms: Sequence[Discipline]) -> dict[str, list[Discipline]]:
    """Each usual mistake by its name in MISTAKES, with the disciplines that it leads to. The usual one is first."""
    found: dict[str, dict[Discipline, None]] = {}
    for form in forms:
        for name, wrong in _mistakes_in(form):
            if wrong not in forms:
                found.setdefault(name, {})[wrong] = None
    return {name: list(disciplines) for name, disciplines in found.items()}


def _mistakes_in(right: Discipline) -> Iterator[tuple[str, Discipline]]:
    yield "no closed set", replace(right, avoids="nothing")
    yield "no closed set", replace(right, avoids="pushing expanded states")
    if right.g_weight:  # a greedy search takes the goal as soon as it has generated it
        name = "late goal test" if right.tests_early else "early goal test"
        yield name, replace(right, tests_early=not right.tests_early)
    if right.frontier == "stack" and right.avoids == "expanded states" and right.stale_entries == "skipped":
        yield "seen when pushed" if right.replaces else "pushed again", replace(right, replaces=not right.replaces)
    if right.frontier == "priority":
        yield from _mistaken_priorities(replace(right, reopens=False))
    for replaces in (True, False) if right.frontier != "stack" else ():
        yield "a stack", Discipline("stack", replaces=replaces, tests_early=right.tests_early)
    if right.frontier != "queue":
        yield "a queue", Discipline("queue", tests_early=right.tests_early)


def _mistaken_priorities(right: Discipline) -> Iterator[tuple[str, Discipline]]:
    if right.h_weight:
        yield "no h", replace(right, g_weight=1, h_weight=0)
    if not right.g_weight:
        yield "g added", replace(right, g_weight=1)
        return
    if right.h_weight:
        yield "no g", replace(right, g_weight=0)
        for factor in (2, 1.2, 1.5, 3, 5, 0.5):
            name = "h weighted up" if factor > 1 else "h weighted down"
            yield name, replace(right, h_weight=factor * right.h_weight)
        yield "h summed", replace(right, g_is="summed with h")
    yield "cheaper way lost", replace(right, replaces=False, stale_entries="skipped")
    yield "last step only", replace(right, g_is="the last step's")
    yield "last step dropped", replace(right, g_is="a step behind")
    yield "costs ignored", replace(right, g_is="the moves")


def in_words(names: Sequence[str]) -> str:
    sentences = [MISTAKES[name] for name in names]
    return " ".join(["Each of these mistakes would give this order.", *sentences] if names[1:] else sentences)
