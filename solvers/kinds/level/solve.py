"""Runs, records and audits algorithms on one level."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from solvers.kinds.level.contents import MOST_BOXES
from solvers.kinds.level.distances import Distances
from solvers.kinds.level.heuristics import ASKED, BLIND, PUSHES, SPANNING_TREE, THINGS_LEFT, Estimator
from solvers.kinds.level.model import BUDGET, PROVING_BUDGET, Level, LevelState
from solvers.kinds.level.reasons import plain_reason
from solvers.kinds.level.space import START, LevelSpace, Map, row_of, state_of
from solvers.kinds.level.user_heuristic import StateAsker
from solvers.kinds.maze.survey import sealed_off
from solvers.runtime.compiled import Array, kernel, record_type
from solvers.runtime.errors import BrokenAssumption
from solvers.search.directions import NAMES, spell
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.listed import ListingSolver
from solvers.search.engine.lister import list_states
from solvers.search.engine.solver import Found
from solvers.search.engine.space import Space
from solvers.search.engine.tally import UNLIMITED
from solvers.search.engine.trace import Words
from solvers.search.listing import Listing
from solvers.search.records import Recording
from solvers.search.result import ENDLESS, Limits, Run
from solvers.search.rules import USUAL, SearchRules
from solvers.search.settings import Settings
from solvers.search.solver import Survey, Wanted

_ESTIMATORS = {None: BLIND, "spanning-tree": SPANNING_TREE, "pushes": PUSHES}
_FIRST_CAPACITY, _SLICE_WITH_CALLS = 1024, 8192
_QUICK_BUDGET = 100_000  # nodes, for a listing that nobody asked for, or a search that is known to be in vain
_AUDIT_WORK = 500_000_000  # states times the square of the things to visit
_ESTIMATE = record_type(estimate=np.float64, tree=np.float64)


class Listed(NamedTuple):
    listing: Listing
    rows: Array
    is_entered: Array  # by cell


class LevelSolver(ListingSolver[Level]):
    def __init__(self, level: Level, settings: Settings) -> None:
        super().__init__(level, settings)
        self._distances, self._own = Distances(level), settings.own("level")
        self._estimators: dict[str | None, Estimator] = {}
        self._askers: dict[str, StateAsker] = {}
        self._expansions: dict[str, Array] = {}  # by algorithm, and then by cell
        self._listed: Listed | None = None

    # Heuristics.

    def _estimator(self, heuristic: str | None) -> Estimator:
        if heuristic not in self._estimators:
            self._estimators[heuristic] = Estimator.new(_ESTIMATORS.get(heuristic, ASKED), self._distances)
        return self._estimators[heuristic]

    def _asker(self, heuristic: str) -> StateAsker:
        if heuristic not in self._askers:
            self._askers[heuristic] = StateAsker(self._own[heuristic], self.problem)
        return self._askers[heuristic]

    def _estimates_of(self, estimator: Estimator, rows: Array) -> Array:
        estimates = np.empty(len(rows), _ESTIMATE)
        _estimate_rows(estimator, rows, estimates)
        return estimates["estimate"]

    def estimate(self, heuristic: str, state: LevelState) -> float:
        return self._estimates_at(heuristic, [state])[0]

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        return self._estimates_at(heuristic, self.problem.states_after(run.actions))

    def _estimates_at(self, heuristic: str, states: list[LevelState]) -> list[float]:
        if heuristic in self._own:
            return list(map(self._asker(heuristic).at, states))
        rows = np.array([row_of(self.problem, state) for state in states])
        return self._estimates_of(self._estimator(heuristic), rows).tolist()

    # Searching.

    @functools.cached_property
    def _map(self) -> Map:
        return Map.new(self._distances, avoids_dead_squares=True)

    @functools.cached_property
    def _reason(self) -> str:
        return plain_reason(self.problem, self._distances)

    def setup(self, run: Run) -> Setup:
        level, heuristic, terrain = self.problem, run.entry.heuristic, self.problem.terrain
        is_staged, is_asked = run.entry.search.frontier == "stages", heuristic in self._own
        estimator = Estimator.new(THINGS_LEFT, self._distances) if is_staged else self._estimator(heuristic)
        question, expansions = row_of(level, level.start), np.zeros(self._distances.count, np.uint32)
        asker = self._asker(heuristic or "") if is_asked else None
        address = asker.address_of(lambda: asker.at(state_of(level, question))) if asker else 0
        self._expansions.setdefault(run.algorithm, expansions)

        def new_space(capacity: int, rules: SearchRules, is_reversed: bool) -> Space:
            space = LevelSpace.new(level, self._map, estimator, capacity, rules.moves(is_reversed))
            return space._replace(expansions=expansions, question=question, asker=address)

        start_estimate = self.estimate(heuristic, level.start) if heuristic else 0
        return Setup(
            new_space=new_space,
            rules=level.as_searched_by(run.entry).search_rules,
            start=START,
            goals=np.array([START] if level.is_goal(level.start) else [], np.int64),
            start_estimate=start_estimate,
            capacity=_FIRST_CAPACITY,
            grows=True,
            node_bytes=level.node_bytes,
            consistent=not is_asked,
            max_f_increase=self._max_f_increase(heuristic) if start_estimate < ENDLESS else None,
            dearest_path=float(self._distances.count * terrain.dearest * (1 + len(level.contents.things) + MOST_BOXES)),
            most_successors=4,
            check=asker.check if asker else lambda: None,
            largest_slice=_SLICE_WITH_CALLS if is_asked else UNLIMITED,
        )

    def _max_f_increase(self, heuristic: str | None) -> int | None:
        terrain, pushes = self.problem.terrain, self._distances.pushes
        if not terrain.whole_costs or heuristic not in (None, "pushes"):
            return None
        return int(terrain.dearest + (terrain.cheapest * pushes[np.isfinite(pushes)].max() if heuristic else 0))

    def search(self, run: Run, limits: Limits) -> Found:
        self._expansions.pop(run.algorithm, None)
        budget = limits.max_nodes or self.problem.default_budget(run.entry)
        found = super().search(run, Limits(min(budget, _QUICK_BUDGET) if self._reason else budget, limits.seconds))
        if self._reason and not found.route:
            run.status, run.reason, run.message = "unsolvable", self._reason, ""
        return found

    def enter_path(self, run: Run, route: Route) -> float:
        run.steps, run.moves = len(route.moves), spell(route.moves.astype(np.uint8).tobytes())
        legal, end, cost = self.problem.replay(run.actions)
        if legal < run.steps or not self.problem.is_goal(end):
            raise BrokenAssumption("The path makes a move that the level's rules forbid, or does not win.")
        return cost

    @property
    def words(self) -> Words:
        return Words(
            lambda space, node: state_of(self.problem, cast(LevelSpace, space).known.rows[node]),
            lambda _, __, move: NAMES[move],
        )

    def record(self, run: Run) -> Recording:
        """With how often each cell was expanded."""
        if run.algorithm not in self._expansions:
            self.search(Run(run.algorithm), Limits(run.generated or None))
        expansions, recording = self._expansions[run.algorithm], super().record(run)
        for node in recording["trace"]["nodes"]:
            node["state"] = self.problem.as_json(node["state"])
        cells = np.flatnonzero(expansions)
        return recording | Recording(expansions=np.column_stack([cells, expansions[cells]]).tolist())

    # All its states.

    def _list(self, budget: int) -> Listed:
        """A player may push a box onto a dead square, though no search does."""
        level, ground = self.problem, Map.new(self._distances, avoids_dead_squares=False)
        space = LevelSpace.new(level, ground, self._estimator(None), _FIRST_CAPACITY, USUAL.moves())
        sizes = {"capacity": _FIRST_CAPACITY, "node_bytes": space.known.rows[0].nbytes, "most_successors": 4}
        setup = Setup(new_space=lambda *_: space, rules=USUAL, start=START, grows=True, **sizes)
        listing, grown, _ = list_states(setup, self.settings.limits.max_nodes or budget)
        rows = cast(LevelSpace, grown).known.rows[: listing.count]  # a new space numbers them as they are listed
        space.is_entered[rows[:, 0]] = True
        doomed = np.isinf(self._distances.pushes)[rows[:, ground.first_box :]].any(axis=1)
        return Listed(replace(listing, doomed=doomed), rows, space.is_entered)

    @property
    def listed(self) -> Listed:
        self._listed = self._listed or self._list(BUDGET if self.settings.audits_large_spaces else _QUICK_BUDGET)
        return self._listed

    @property
    def listing(self) -> Listing:
        return self.listed.listing

    def listed_state(self, number: int) -> LevelState:
        return state_of(self.problem, self.listed.rows[number])

    def audited(self, heuristic: str) -> Array:
        work = len(self.problem.contents.required) ** 2 if heuristic == "spanning-tree" else 0
        return self.listing.audited[: None if self.listing.is_whole else _AUDIT_WORK // (1 + work)]

    def listed_estimates(self, heuristic: str, numbers: Array) -> Sequence[float] | Array:
        if heuristic in self._own:
            return list(map(self._asker(heuristic).at, map(self.listed_state, numbers)))
        return self._estimates_of(self._estimator(heuristic), self.listed.rows[numbers])

    def survey(self, wanted: Wanted) -> Survey:
        if not (wanted.pictures or wanted.soft_locks or wanted.reach):
            return Survey()
        is_open = wanted.reach or (wanted.soft_locks and not self.listing.is_dead.any())
        if is_open and not self.listing.is_whole and not self.settings.limits.max_nodes:
            self._listed, self._estimates = self._list(PROVING_BUDGET), {}
        found = Survey(soft_locks=self.soft_locks())
        if wanted.reach and self.listing.is_whole:
            found.reachable = self.listed.is_entered.reshape(self.problem.terrain.open.shape)
            found.sealed_off = sealed_off(self.problem.terrain.open & ~found.reachable)
        return found


@kernel
def _estimate_rows(estimator: Estimator, rows: Array, estimates: Array) -> None:
    for number in range(len(rows)):
        is_alike = number > 0
        for place in range(1, estimator.first_box if is_alike else 0):
            is_alike &= rows[number, place] == rows[number - 1, place]
        estimates[number].tree = estimates[number - 1].tree if is_alike else np.nan
        estimator.note(rows[number], estimates[number])
