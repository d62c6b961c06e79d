"""What shared code may ask of a problem besides its face, and which searches apply to it."""

import abc
import functools
import pkgutil
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError
from solvers.runtime.user_code import UserCode
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES, STANDARD_HEURISTICS, heuristics_for
from solvers.search.face import Face
from solvers.search.records import State
from solvers.search.result import Json, Limits, Run
from solvers.search.rules import BY_ACTION, USUAL, Ordering, SearchRules
from solvers.search.wording import one_line, plain_text

BUDGET = 2_000_000  # generated nodes, for any search of a plain problem and for the listing of its states
_BYTES_PER_NODE = 150  # in our own arrays


class Identity(NamedTuple):
    """What a baseline compares."""

    content: str  # the same for the same problem, whatever it is called
    layout: str  # what stays when only the ends move
    start: str
    goal: str


class Citation(NamedTuple):
    """Where a problem that Python code read came from, as results.csv would tell."""

    source: str = ""
    name: str = ""
    bucket: int | None = None


UNCITED = Citation()


class SharedLayout(abc.ABC):
    """The large part of a problem, which many may have in common. It is stored once, and sent to a cluster once."""

    digest: str

    @property
    @abc.abstractmethod
    def byte_count(self) -> int: ...
    @abc.abstractmethod
    def to_json(self) -> Json: ...


class Problem(Face):
    """A frozen dataclass. Everything here has a default that serves any face, and that a kind may better."""

    ordering: ClassVar[Ordering] = BY_ACTION
    search_rules: SearchRules = USUAL
    citation: Citation = UNCITED

    # Variants.

    def starting_at(self, state: State) -> Self:
        return replace(self, start=state)  # type: ignore[type-var]

    def under(self, options: Mapping[str, str]) -> Self:
        """The same problem under the search rules that these options give."""
        return self._with_rules(SearchRules.of(options, self.ordering))

    def as_searched_by(self, algorithm: Algorithm) -> Self:
        """Under any rules that the algorithm carries."""
        if not algorithm.rules:
            return self
        return self._with_rules(self.search_rules.changed_by(dict(algorithm.rules), self.ordering))

    def _with_rules(self, rules: SearchRules) -> Self:
        if rules == self.search_rules:
            return self
        if "search_rules" not in getattr(self, "__dataclass_fields__", ()):
            raise InputError(f"a problem of the kind {self.kind} takes no rules of search.")
        return replace(self, search_rules=rules)  # type: ignore[type-var]

    # How it is stored.

    @property
    def identity(self) -> Identity:
        return Identity(fingerprint(astuple(self.under({}))), "", self.labels([self.start])[0], "")  # type: ignore[call-overload]

    @property
    def directory(self) -> str:
        return f"{self.kind}-{self.identity.content}{self.search_rules.suffix}"

    @property
    def ends(self) -> tuple[State, State]:
        """The start and the goals, as results.json has them."""
        return self.labels([self.start])[0], ()

    def as_json(self, state: State) -> State:
        """As results.json has it."""
        return state

    def traced_as_json(self, state: State) -> State:
        """For a state as a recording has it."""
        return state

    def new_run(self, algorithm: str, actions: Sequence[str] | None = None) -> Run:
        """With all that the pages show of its path."""
        if actions is None:
            return Run(algorithm, path=[])
        steps = list(self._steps(actions))
        path, costs = self.labels([self.start, *(state for state, _ in steps)]), [cost for _, cost in steps]
        return Run(algorithm, path=path, action_names=list(actions), action_costs=costs)

    def states_along(self, run: Run, most: int | None = None) -> list[State]:
        """The start, and the state after each of the run's first actions, as a user is shown them."""
        if run.path is not None:
            return run.path[: None if most is None else most + 1]
        return list(map(self.as_json, self.states_after(run.actions[:most])))

    def costs_along(self, run: Run) -> np.ndarray:
        if run.path is not None:
            return np.array(run.action_costs or [], float)
        return np.array([cost for _, cost in self._steps(run.actions)], float)

    @property
    def shared_layout(self) -> SharedLayout | None:
        return None

    @property
    def hurdles(self) -> dict[str, int]:
        """For a baseline: how many it has of each thing that stands between the start and the goal, such as doors."""
        return {}

    # How it is titled.

    def label(self, state: State) -> str:
        """For a state as results.json has it."""
        return state if isinstance(state, str) else one_line(plain_text(state))

    def labels(self, states: Sequence[State]) -> list[str]:
        return [self.label(self.as_json(state)) for state in states]

    @property
    def size(self) -> str:
        return ""

    @property
    def rules(self) -> str:
        """Of its moves, where they can differ within its kind."""
        return ""

    @property
    def group(self) -> str:
        """The problems of one group are summed up together."""
        return self.kind

    @property
    def before_the_actions(self) -> list[str]:
        """Where an action is named after the place that it leads to, a written path begins with the start's."""
        return []

    def meaning_of(self, heuristic: str) -> str:
        """In sentences that let a student work it out. Nothing, if it is not one of ours."""
        entry = heuristics_for(self.kind).get(heuristic)
        meaning = entry.description.partition(";")[0].rstrip(".") if entry else ""
        return meaning and f"Its h is {meaning[0].lower()}{meaning[1:]}."

    @property
    def description(self) -> str:
        return ""

    @property
    def successor_order(self) -> str:
        if self.search_rules.order == ("name",):
            return "Successors are tried in the order of their names."
        if self.search_rules.order:
            return f"Actions are tried in the order {', '.join(self.search_rules.order)}, and then any others."
        return "Successors are tried in the order in which the problem gives them."

    @property
    def summary(self) -> str:
        """A few words, for its repr."""
        return f"from {self.labels([self.start])[0]}"

    # How Python code sees it.

    def for_python(self, state: State) -> State:
        """As a result's path gives it."""
        return state

    def for_python_actions(self, run: Run) -> list[Any]:
        return run.actions

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {textwrap.shorten(self.summary, 120, placeholder=' …')}>"

    def _repr_html_(self) -> str:
        """For Jupyter. It is found by name, as the drawing lies far above this module."""
        return pkgutil.resolve_name("solvers.api.notebook:problem_html")(self)

    # How its work is planned.

    @property
    def code(self) -> UserCode | None:
        """The user's file that `start`, `is_goal` and `successors` would run. Only a host process may call them."""
        return None

    @property
    def version(self) -> str:
        """Of its own code, if it has any. A stored result of another version is void."""
        return ""

    @property
    def quick_proof(self) -> str:
        """An algorithm that proves the optimum in less time than the audit of a user's heuristic would, if one does."""
        return ""

    def usual_estimator(self) -> Callable[[State], float] | None:
        """A plain twin of its usual heuristic, if it has one: a student's process then needs no compiled code."""
        return None

    @property
    def has_estimates(self) -> bool:
        """Whether its usual heuristic is more than 0 anywhere."""
        return bool(self.usual_heuristic)

    @property
    def is_worth_auditing(self) -> bool:
        return self.has_estimates

    def supports(self, algorithm: Algorithm) -> bool:
        try:
            self.as_searched_by(algorithm)
        except InputError:  # an order of another kind's moves
            return False
        return algorithm.search.is_within(self.abilities)

    def memory(self, algorithms: Sequence[Algorithm], limits: Limits) -> int:
        """About the most bytes that these searches need, beyond a worker's own."""
        return _BYTES_PER_NODE * (limits.max_nodes or BUDGET)


def plan(problem: Problem, wanted: Sequence[Algorithm] | None, user_heuristics: Iterable[str] = ()) -> list[str]:
    """The full names of the wanted algorithms, or the standard ones, that apply to the problem."""
    chosen = None if wanted is None else tuple(wanted)
    candidates = _candidates(problem.kind, problem.usual_heuristic, chosen, (*problem.heuristics, *user_heuristics))
    return [name for name, algorithm in candidates.items() if problem.supports(algorithm)]


@functools.lru_cache(maxsize=64)
def _candidates(
    kind: str, usual: str, wanted: tuple[Algorithm, ...] | None, own: tuple[str, ...]
) -> dict[str, Algorithm]:
    if wanted is None:
        wanted = tuple(
            Algorithm(search, heuristic)
            for search in SEARCHES.values()
            if search.is_standard and (usual or not search.informed)
            for heuristic in STANDARD_HEURISTICS.get((kind, search.name), [None])
        ) + tuple(Algorithm(SEARCHES["astar"], heuristic) for heuristic in own)
    known = [None, *heuristics_for(kind), *own]
    named = {replace(a, heuristic=a.heuristic or usual or None) if a.search.informed else a for a in wanted}
    return {
        algorithm.name: algorithm
        for algorithm in sorted(named, key=lambda algorithm: algorithm.rank)
        if algorithm.heuristic in known
    }
