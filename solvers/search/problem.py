"""What shared code may ask of a problem and of its solver, whatever their kind."""

import abc
import functools
import math
import pkgutil
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError
from solvers.runtime.user_code import UserCode
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES, STANDARD_HEURISTICS, Ability, heuristics_for
from solvers.search.records import Audit, Recording, SealedOff, SoftLocks, State, Trace
from solvers.search.result import Json, Limits, Run
from solvers.search.rules import USUAL, SearchRules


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


class Replay(NamedTuple):
    legal: int  # how many of the actions come before the first that is not allowed
    state: State  # where those lead
    cost: float  # of those


class Problem(abc.ABC):
    """A frozen dataclass with `start`, `is_goal` and `successors`. All else has a default that a kind may better."""

    kind: ClassVar[str]
    abilities: ClassVar[frozenset[Ability]] = frozenset()
    start: State
    search_rules: SearchRules = USUAL
    citation: Citation = UNCITED

    @abc.abstractmethod
    def is_goal(self, state: State) -> bool: ...

    @abc.abstractmethod
    def successors(self, state: State) -> Iterator[tuple[str, State, float]]:
        """Each action that is allowed, the state that it leads to, and its cost."""

    # Paths. A kind whose paths may have millions of steps gives quicker twins of the first two.

    def replay(self, actions: Sequence[str]) -> Replay:
        steps = list(self._steps(actions))
        return Replay(len(steps), steps[-1][0] if steps else self.start, self.total([cost for _, cost in steps]))

    def states_after(self, actions: Sequence[str], first: int = 0) -> list[State]:
        """The state after `first` of these legal actions, and after each later one."""
        return [self.start, *(state for state, _ in self._steps(actions))][first:]

    def _steps(self, actions: Sequence[str]) -> Iterator[tuple[State, float]]:
        """As far as they are allowed."""
        state = self.start
        for action in actions:
            step = next(((after, cost) for name, after, cost in self.successors(state) if name == action), None)
            if step is None:
                return
            yield step
            state = step[0]

    def total(self, costs: Sequence[float]) -> float:
        cost = math.fsum(costs)
        return int(cost) if cost.is_integer() else cost

    def new_run(self, algorithm: str, actions: Sequence[str] | None = None) -> Run:
        """With its path, as results.json has it."""
        return Run(algorithm, path=[] if actions is None else [self.label(self.as_json(self.start)), *actions])

    def states_along(self, run: Run, most: int | None = None) -> list[State]:
        """The start, and the state after each of the run's first actions, as a user is shown them."""
        return list(map(self.as_json, self.states_after(run.actions[:most])))

    def costs_along(self, run: Run) -> np.ndarray:
        return np.array([cost for _, cost in self._steps(run.actions)], float)

    # Variants.

    def starting_at(self, state: State) -> Self:
        return replace(self, start=state)  # type: ignore[type-var]

    def under(self, options: Mapping[str, str]) -> Self:
        """The same problem under the search rules that these options give."""
        rules = SearchRules.of(options, self.kind)
        return self if rules == self.search_rules == USUAL else replace(self, search_rules=rules)  # type: ignore[type-var]

    def as_searched_by(self, algorithm: Algorithm) -> Self:
        """Under any rules that the algorithm carries."""
        if not algorithm.rules:
            return self
        return replace(self, search_rules=self.search_rules.changed_by(dict(algorithm.rules), self.kind))  # type: ignore[type-var]

    # Names.

    def as_json(self, state: State) -> State:
        """As results.json has it."""
        return state

    def traced_as_json(self, state: State) -> State:
        """For a state as a recording has it."""
        return self.as_json(state)

    def label(self, state: State) -> str:
        """For a state as results.json has it."""
        return str(state)

    @property
    def directory(self) -> str:
        return f"{self.kind}-{self.identity.content}{self.search_rules.suffix}"

    @property
    def identity(self) -> Identity:
        return Identity(fingerprint(self.under({})), "", str(self.start), "")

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
    def ends(self) -> tuple[State, State]:
        """As results.json has them."""
        return self.as_json(self.start), None

    @property
    def successor_order(self) -> str:
        return "Successors are tried in the order in which the problem gives them."

    @property
    def summary(self) -> str:
        """A few words, for its repr."""
        return f"from {self.label(self.as_json(self.start))}"

    # In Python.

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

    # Outside code.

    @property
    def code(self) -> UserCode | None:
        """The user's file that `start`, `is_goal` and `successors` would run. Only a host process may call them."""
        return None

    @property
    def version(self) -> str:
        """Of its own code, if it has any. A stored result of another version is void."""
        return ""

    # What the searches may count on.

    @property
    def heuristics(self) -> tuple[str, ...]:
        """The names of those that it brings itself."""
        return ()

    @property
    def usual_heuristic(self) -> str:
        return ""

    @property
    def quick_proof(self) -> str:
        """An algorithm that proves the optimum in less time than the audit of a user's heuristic would, if one does."""
        return ""

    @property
    def hurdles(self) -> dict[str, int]:
        """How many it has of each thing that stands between the start and the goal, such as doors."""
        return {}

    def usual_estimator(self) -> Callable[[State], float] | None:
        """A plain twin of that, where the kind has one: a student's process then needs no compiled code."""
        return None

    @property
    def has_estimates(self) -> bool:
        """Whether its usual heuristic is more than 0 anywhere."""
        return bool(self.usual_heuristic)

    @property
    def is_worth_auditing(self) -> bool:
        return self.has_estimates

    @property
    def even_steps(self) -> bool:
        """Whether every action costs the same, so that the fewest are also the cheapest."""
        return self.cost_is_moves

    @property
    def cost_is_moves(self) -> bool:
        return False

    @property
    def shared_layout(self) -> SharedLayout | None:
        return None

    def supports(self, algorithm: Algorithm) -> bool:
        try:
            self.as_searched_by(algorithm)
        except InputError:  # an order of another kind's moves
            return False
        return algorithm.search.is_within(self.abilities)

    def memory(self, algorithms: Sequence[Algorithm], limits: Limits) -> int:
        """About the most bytes that these searches need, beyond a worker's own."""
        return 0


class Obstacle(NamedTuple):
    """A cell that is a wall; or the wall between two cells."""

    cell: tuple[int, int]
    beside: tuple[int, int] | None = None


class WholeSpace(NamedTuple):
    """Every state of a small problem, by number. The first is the start."""

    labels: list[str]
    actions: list[str]  # each name once
    edges: list[tuple[int, int, float]]
    goals: list[int]
    estimates: list[float]  # none if it has no heuristic
    path: list[int]  # the best one found


class Wanted(NamedTuple):
    """What the runs found, and what else is to be looked for."""

    best: Run | None = None
    is_unsolvable: bool = False
    reach: bool = False
    soft_locks: bool = False
    pictures: bool = False


@dataclass
class Survey:
    """What is known of a problem besides its paths. Each part is None unless it was looked for."""

    reachable: np.ndarray | None = None
    sealed_off: SealedOff | None = None
    soft_locks: SoftLocks | None = None
    walls_to_remove: list[Obstacle] | None = None
    chokepoints: np.ndarray | None = None  # their rows and columns, along the path
    states: int | None = None  # that were listed from the start
    is_whole: bool = False  # whether those are all
    space: WholeSpace | None = None
    failure: str = ""  # of a user's code, while its states were listed


class Solver(Protocol):
    def prepare(self, heuristic: str) -> None:
        """Do with a user's heuristic what serves every problem with this layout and goal."""

    def run(self, algorithm: str) -> Run: ...
    def record(self, run: Run) -> Recording: ...
    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]: ...
    def audited_estimates(self, heuristic: str) -> np.ndarray:
        """For each state of the audit; NaN where it was not asked for."""

    def estimates_along(self, heuristic: str, run: Run) -> list[float]: ...
    def survey(self, wanted: Wanted) -> Survey: ...


class LocalSolver(Solver, Protocol):
    """One that runs in this process."""

    def estimator(self, heuristic: str) -> Callable[[State], float]:
        """The heuristic as a plain function of a state."""

    def trace(self, run: Run, expansions: int, frontier_shown: int = 0) -> Trace: ...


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
