"""Marks an order of expansion, on any kind of problem, and says what its first mistake was."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from solvers.formats.marking import Marking, stated_rules
from solvers.judge.checker import Checker
from solvers.judge.orders.disciplines import Discipline, Face, discipline_of, forms_of, mistaken
from solvers.judge.orders.following import Slip, Waiting, first_slip
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.records import OrderMark, State
from solvers.search.result import Run, format_cost
from solvers.search.solver import LocalSolver

MOST_FOLLOWED = 200_000  # steps
_MOST_TRIED_OF_A_SOUND_ORDER = 100  # steps, to rule mistakes out
_MOST_KEPT = 2000  # steps of an order whose mark is kept
_MOST_DRAWN = 400  # of the states expanded before a mistake


@dataclass(frozen=True)
class Stranger:
    """Stands in an order for what no earlier step has generated."""

    text: str


def check_it_can_mark_code(marking: Marking, problem: Problem, is_a_function: bool) -> None:
    """Right code for such a search may show many orders, and none may be marked down."""
    if marking.like and not discipline_of(algorithm := Algorithm.named(marking.like), problem):
        can_show_ours = not is_a_function or algorithm.search.frontier != "path"
        if marking.ties != "exact" or not can_show_ours:
            exact = ", or add marking=exact to hold it to our own order" if can_show_ours else ""
            raise InputError(
                f"like={marking.like} cannot follow code, which works for graph search by bfs, dfs, ucs, greedy and "
                f"astar. Leave it out, and ask for the cheapest path with --require optimal{exact}."
            )


def forms_for_code(marking: Marking, problem: Problem) -> list[Discipline]:
    """Empty for a search whose order can only be compared with ours."""
    algorithm = Algorithm.named(marking.like)
    ours = discipline_of(algorithm, problem)
    return forms_of(ours, (*marking.stated, *stated_rules(dict(algorithm.rules)))) if ours else []


class OrderMarker:
    """For one search on one problem. What it learns of the problem serves a whole class."""

    def __init__(self, checker: Checker, algorithm: Algorithm, solver: LocalSolver) -> None:
        self.checker, self.problem, self.algorithm, self._solver = checker, checker.problem, algorithm, solver
        self.discipline = discipline_of(algorithm, self.problem)
        successors = functools.cache(lambda state: list(self.problem.successors(state)))
        heuristic = solver.estimator(algorithm.heuristic) if algorithm.heuristic else lambda _: 0
        self.face = Face(self.problem.start, self.problem.is_goal, successors, functools.cache(heuristic))
        self._marked: dict[tuple, OrderMark] = {}  # a class has few different orders
        self._key: Callable[[State], object] = functools.cache(lambda state: checker.key(self._label(state)))

    @functools.cached_property
    def run(self) -> Run:
        return self._solver.run(self.algorithm.name)

    @functools.cached_property
    def _ordered(self) -> Run:
        return self.run if self.run.taken else self._solver.run_for_its_order(self.algorithm.name)

    @functools.cached_property
    def our_order(self) -> list[State]:
        run = self._ordered
        trace = self._solver.trace(run, min(run.taken, MOST_FOLLOWED), 1) if run.taken else None
        states: list[State] = []
        for node in trace["nodes"] if trace else ():
            state = node["state"]
            if state is None and node["parent"] is not None:  # a large board is known only by its move
                state = next(
                    after for move, after, _ in self.face.successors(states[node["parent"]]) if move == node["move"]
                )
            states.append(self.problem.start if state is None else tuple(state) if isinstance(state, list) else state)
        return [states[step["node"]] for step in trace["steps"]] if trace else []

    def states_of(self, order: Sequence[str | int]) -> list[State]:
        """A state is given by its name, or by its number among the states in the order in which they were met."""
        is_named = any(isinstance(one, str) for one in order[:1])
        met, states, seen = dict[object, State](), list[State](), set[State]()

        def meet(state: State) -> None:
            if state not in seen:
                seen.add(state)
                met[self._key(state) if is_named else len(met)] = state

        for state in [self.problem.start, *(self.our_order if is_named and not self.discipline else ())]:
            meet(state)
        for one in order[:MOST_FOLLOWED]:
            state = met.get(
                self.checker.key(one) if isinstance(one, str) else one, Stranger(str(one) if is_named else "")
            )
            states.append(state)
            for _, after, _ in () if isinstance(state, Stranger) else self.face.successors(state):
                meet(after)
        return states

    def mark(self, given: Sequence[str | int], marking: Marking, is_of_code: bool, has_ended: bool) -> OrderMark:
        """`has_ended` is false for a search that was stopped."""
        key = tuple(given), marking, is_of_code, has_ended
        if len(given) > _MOST_KEPT:
            return self._mark(*key)
        if key not in self._marked:
            self._marked[key] = self._mark(*key)
        return self._marked[key].copy()

    def _mark(self, given: Sequence[str | int], marking: Marking, is_of_code: bool, has_ended: bool) -> OrderMark:
        most = marking.steps or MOST_FOLLOWED
        is_exact = marking.is_exact(is_of_code)
        order = self.states_of(given[:most])
        is_whole = has_ended and len(given) < most
        forms = self._forms(marking, is_of_code)
        slip = first_slip(self.face, forms, order, is_whole) if forms else None
        if is_exact or not forms:  # only our own order will do
            parting = self._parting(order, is_whole)
        elif slip:
            parting = slip.right
        else:
            parting = None

        found = OrderMark(like=self.algorithm.name, steps=len(given), right=len(order), share=1)
        if parting is None:
            if forms and is_of_code:
                beginning = order[:_MOST_TRIED_OF_A_SOUND_ORDER]
                found["fits"] = [*self._fitting(forms, beginning, is_whole and beginning == order), "other ties"]
            return found

        steps_due = self._ordered.taken if is_exact else max(self._ordered.taken, len(order))
        asked = min(most, steps_due)
        found["right"] = parting
        found["share"] = round(parting / max(asked, parting + 1), 4)
        found.update(self._mistake_at(parting, slip, forms, order, is_whole))
        return found

    def _mistake_at(
        self, parting: int, slip: Slip | None, forms: list[Discipline], order: list[State], is_whole: bool
    ) -> OrderMark:
        """The fields of a mark that describe the first wrong step, which comes after `parting` right ones."""
        mistake = OrderMark()
        if slip and slip.right == parting:  # the step breaks a rule of the search
            words = self._explained(slip, order)
            due = [entry.state for entry in slip.frontier[:1] if slip.sort != "past the goal"]
            has_priorities = forms[0].frontier == "priority"
            mistake["frontier"] = list(map(self._row, slip.frontier)) if has_priorities else []
        else:  # it only differs from ours
            words, due = self._departure(order, parting)
        mistake["message"] = f"Step {parting + 1:,}: {words}."
        if slip:
            mistake["fits"] = self._fitting(forms, order, is_whole)
        elif forms:
            mistake["fits"] = ["other ties"]
        earlier = order[:parting][-_MOST_DRAWN:]
        took = [state for state in order[parting : parting + 1] if not isinstance(state, Stranger)]
        mistake["earlier"] = list(map(self.problem.as_json, earlier))
        mistake["took"] = list(map(self.problem.as_json, took))
        mistake["due"] = list(map(self.problem.as_json, due))
        return mistake

    def _forms(self, marking: Marking, is_of_code: bool) -> list[Discipline]:
        """A sheet follows the rules that are printed on it, but may reopen a state or not."""
        if not self.discipline:
            return []
        if is_of_code and not marking.is_exact(is_of_code):
            return forms_for_code(marking, self.problem)
        return list(dict.fromkeys([replace(self.discipline, reopens=False), self.discipline]))

    def _fitting(self, forms: list[Discipline], order: list[State], is_whole: bool) -> list[str]:
        """The usual mistakes that would give this very order, from its first step to its last."""
        return [name for name, ways in mistaken(forms).items() if not first_slip(self.face, ways, order, is_whole)]

    def _parting(self, order: list[State], is_whole: bool) -> int | None:
        """The number of steps after which it leaves our own order."""
        ours = self.our_order
        place = next((place for place, (one, other) in enumerate(zip(order, ours)) if one != other), None)
        if place is not None:
            return place
        may_lack = self.run.status == "solved"  # the goal
        is_ours_whole = len(ours) == self._ordered.taken and self._ordered.status != "limit"
        is_short = is_whole and len(order) < len(ours) - may_lack
        is_long = is_ours_whole and len(order) > len(ours)
        return min(len(order), len(ours)) if is_short or is_long else None

    # In words.

    def _label(self, state: State) -> str:
        if isinstance(state, Stranger):
            return state.text[:80] or "a state"
        return self.problem.label(self.problem.as_json(state))

    def _with_its_value(self, entry: Waiting) -> str:
        search, label = self.algorithm.search, self._label(entry.state)
        if search.frontier == "priority":
            name = "f" if search.informed and search.g_weight else "h" if search.informed else "g"
            return f"{label} ({name} = {format_cost(entry.priority)})"
        return f"{label} (depth {entry.depth:,})" if search.frontier == "queue" else label

    def _row(self, entry: Waiting) -> tuple[str, float, float, float]:
        return self._label(entry.state), entry.g, self.face.heuristic(entry.state), entry.priority

    def _explained(self, slip: Slip, order: list[State]) -> str:
        due = self._with_its_value(slip.frontier[0]) if slip.frontier else ""
        if slip.sort == "stops early":
            return f"you stopped, but {due} was still to be expanded"
        state = order[slip.right]
        if slip.sort == "out of turn" and slip.took:
            later = ", which was generated later," if self.algorithm.search.frontier == "stack" else ""
            return f"you expanded {self._with_its_value(slip.took)} while {due}{later} was waiting"
        if slip.sort == "again":
            return f"you expanded {self._label(state)} again, as you did in step {order.index(state) + 1:,}"
        why = "no earlier step had generated" if slip.sort == "unseen" else "comes after the search had found the goal"
        return f"you expanded {self._label(state)}, which {why}"

    def _departure(self, order: list[State], place: int) -> tuple[str, list[State]]:
        """With the state that was due, if any was."""
        due = self.our_order[place : place + 1]
        did = f"you expanded {self._label(order[place])}" if order[place:] else "you stopped"
        return f"{did}, but by the rules {f'{self._label(due[0])} comes next' if due else 'the search has ended'}", due
