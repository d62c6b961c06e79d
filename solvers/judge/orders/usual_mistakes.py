"""The usual ways to get a search wrong, each as the discipline that it leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from solvers.judge.orders.following import Discipline, Face, Follower
from solvers.search.records import State

NO_CLOSED_SET = "States are expanded again: there is no closed set, or it is not checked when a state is taken."
EARLY_GOAL_TEST = "The goal is tested when it is generated, not when it is taken off the frontier."
LATE_GOAL_TEST = "The goal is tested when it is taken, but these rules test it when it is generated."
NO_G = "g is left out: the state with the lowest h is taken."
NO_H = "h is left out: the state with the lowest g is taken."
G_ADDED = "g is added to h, as A* would do."
LAST_STEP_ONLY = "g is the cost of the last step alone, not of the whole way."
A_STACK = "The frontier is a stack, so the search goes depth first."
A_QUEUE = "The frontier is a plain queue, so the search goes breadth first."
SEEN_WHEN_PUSHED = "A state is marked as seen when it is pushed, so it does not move up when it is met again."
PUSHED_AGAIN = "A waiting state is pushed again when it is met, but these rules leave it where it is."
CHEAPER_WAY_LOST = "A cheaper way to a waiting state is not kept, as when a state is marked as seen when it is pushed."
OTHER_TIES = "The search is sound, but breaks ties or orders moves in another way than the rules say."


def _mistaken(right: Discipline, even_steps: bool) -> Iterator[tuple[str, Discipline]]:
    yield LATE_GOAL_TEST if right.tests_early else EARLY_GOAL_TEST, replace(right, tests_early=not right.tests_early)
    others = {"stack": A_STACK, "queue": A_QUEUE}
    if right.frontier == "priority":
        if right.g_weight and right.h_weight:
            yield NO_G, replace(right, g_weight=0, reopens=False)
        if right.h_weight:
            yield NO_H, replace(right, g_weight=1, h_weight=0)
        if even_steps:  # the lowest g is then the queue's choice too
            del others["queue"]
        if right.g_weight:
            yield CHEAPER_WAY_LOST, replace(right, replaces=False, reopens=False)
        else:
            yield G_ADDED, replace(right, g_weight=1)
        if right.g_weight and not even_steps:  # else this is the same as leaving g out
            yield LAST_STEP_ONLY, replace(right, forgets_the_way=True, reopens=False)
    if right.frontier == "stack":
        yield SEEN_WHEN_PUSHED if right.replaces else PUSHED_AGAIN, replace(right, replaces=not right.replaces)
    for frontier, words in others.items():
        for replaces in (True, False) if frontier != right.frontier else ():
            yield words, Discipline(frontier, replaces=replaces, tests_early=right.tests_early)  # type: ignore[arg-type]


def mistakes_behind(
    order: Sequence[State], is_whole: bool, face: Face, right: Discipline, even_steps: bool
) -> list[str]:
    """Each that would give this very order, from its first step to its last."""
    once = list(dict.fromkeys(order))
    if len(once) < len(order) and not Follower(face, replace(right, reopens=False)).follow(once, is_whole):
        return [NO_CLOSED_SET]
    fitting = (
        words for words, wrong in _mistaken(right, even_steps) if not Follower(face, wrong).follow(order, is_whole)
    )
    return list(dict.fromkeys(fitting))
