"""Runs a problem that is written as a row of numbers in compiled code, and holds that to the user's own Python."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from solvers.kinds.custom.model import Custom
from solvers.kinds.custom.rows import Row, Rows, as_array
from solvers.kinds.custom.space import (
    FACTS,
    PER_WORD,
    START,
    Bench,
    Method,
    RowSpace,
    estimate_each,
    number_the_start,
)
from solvers.kinds.plain.explorer import Guide, ListedStates
from solvers.kinds.plain.faults import estimate_of, failed_at, place_of, told, users_code, verify
from solvers.runtime.callback import Callback
from solvers.runtime.compiled import Array, record, specialised
from solvers.runtime.errors import UnsteadyProblem
from solvers.runtime.notices import warn
from solvers.runtime.user_code import Activity
from solvers.runtime.user_compiler import Members, NotCompiled
from solvers.search.algorithm import Algorithm
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.lister import Listed
from solvers.search.engine.numbering import Numbering
from solvers.search.engine.space import NOWHERE, Space
from solvers.search.engine.tally import UNLIMITED
from solvers.search.face import method_of_heuristic
from solvers.search.rules import USUAL, SearchRules
from solvers.search.wording import plain_text

_BUDGET, _BYTES_OF_THE_BUDGET = 10_000_000, 800_000_000
_FIRST_CAPACITY, _SLICE_OF_A_PATH = 5000, 4096
_BYTES_BESIDE_A_ROW = 48
_COMPARED_STATES = 16
_compared: set[str] = set()  # the digests of the methods that have agreed with their Python


class CompiledRows:
    """Making one raises NotCompiled, unless `apply` and `is_goal` compile."""

    def __init__(self, problem: Custom) -> None:
        self.problem, self.rows = problem, Rows(problem.calls.thing)
        self.width, self.words = len(problem.start), -(-len(problem.start) // PER_WORD)
        self.node_bytes = PER_WORD * self.words + _BYTES_BESIDE_A_ROW
        self.budget = min(_BUDGET, _BYTES_OF_THE_BUDGET // self.node_bytes)
        self._members: dict[str, Members] = {}  # they keep alive what the addresses point to
        self._callback: Callback | None = None
        self._apply, self._test = self._method("apply"), self._method("is_goal")
        self._order: tuple[str, ...] = ()
        self._counts: Any = None

    def _method(self, name: str) -> Method:
        if name not in self._members:
            with users_code(lambda: f"What {name} uses could not be read"):
                self._members[name] = Members(self.rows.thing, name, takes_a_number=name == "apply")
        members = self._members[name]
        method = Method(members.compiled.address, members.words.ctypes.data)
        if members.digest not in _compared:
            for row in itertools.islice(self._first_states(), _COMPARED_STATES):
                if not self._agrees_at(row, members):
                    raise NotCompiled(f"{members.place}: Numba and Python give different answers at {told(row)}")
            _compared.add(members.digest)
        return method

    def _agrees_at(self, row: Row, members: Members) -> bool:
        """Numba reads a few things otherwise than NumPy does, such as a sum of truths."""
        function = getattr(self.rows.thing, members.method)
        if members.takes_a_number and self.problem.is_goal(row):
            return True
        for arguments in [(move,) for move in range(len(self.rows.moves))] if members.takes_a_number else [()]:
            compiled, plain = as_array(row), as_array(row)
            with users_code(lambda: f"{members.method} failed on {told(row)}"):
                expected, answer = function(plain, *arguments), members.call(compiled, *arguments)
                is_unusable = expected is not None and not expected >= 0  # a search will tell of that
            if answer != expected and not is_unusable:
                return False
            if arguments and expected is not None and not np.array_equal(compiled, plain):
                return False
        return True

    def _first_states(self) -> Iterator[Row]:
        states = [self.problem.start]
        for state in states:
            yield state
            states += [after for _, after, _ in self.problem.successors(state) if after not in states]

    @property
    def has_even_steps(self) -> bool:
        return self._counts.cheapest >= self._counts.dearest

    def setup(self, algorithm: Algorithm, guide: Guide | None) -> Setup:
        holds_a_path, bench = algorithm.search.loop == "deepening", self._bench(guide)
        self._counts, self._order = bench.counts, self.problem.as_searched_by(algorithm).search_rules.order
        moves, order = len(self.rows.moves), self._in_order()

        def new_space(capacity: int, _: SearchRules, is_reversed: bool) -> Space:
            known = Numbering.empty(capacity, self.words, np.int64, FACTS)
            of_moves = np.zeros(moves), np.zeros((moves, self.words), np.int64), np.zeros(moves, np.int64)
            space = RowSpace(known, bench, order[::-1].copy() if is_reversed else order, *of_moves, holds_a_path)
            bench.row[: self.width] = self.problem.start
            specialised(number_the_start, space)(space)
            return space

        return Setup(
            new_space=new_space,
            rules=USUAL,
            start=START,
            capacity=_FIRST_CAPACITY + moves,
            grows=True,
            node_bytes=self.node_bytes,
            most_successors=moves,
            move_type=np.uint32,
            check=lambda: self._check(bench, guide),
            largest_slice=_SLICE_OF_A_PATH if holds_a_path or self._callback else UNLIMITED,
        )

    def _bench(self, guide: Guide | None) -> Bench:
        row, failed = np.zeros(PER_WORD * self.words, np.int64), np.zeros(self.words, np.int64)
        counts = record(held=np.int64, has_failed=np.int64, cheapest=np.float64, dearest=np.float64)
        counts.held, counts.cheapest, self._callback = NOWHERE, math.inf, None
        methods = self._apply, self._test, self._estimator(guide, row[: self.width]) if guide else Method(0, 0)
        return Bench(row, row.ctypes.data, self.width, *methods, counts, failed, np.frombuffer(Activity.flag, np.uint8))

    def _estimator(self, guide: Guide, row: Array) -> Method:
        """A heuristic that is not compiled is called back."""
        if guide.estimate is self.problem.calls.heuristics.get(guide.name):
            try:
                return self._method(method_of_heuristic(guide.name))
            except NotCompiled as reason:
                warn(f"The heuristic {guide.name} of {self.problem.group} runs as Python. {reason}.")
        self._callback = Callback(lambda: estimate_of(*guide, tuple(row.tolist())))
        return Method(self._callback.address, 0)

    def _in_order(self) -> Array:
        ranks = {name.casefold(): rank for rank, name in enumerate(self._order)}
        order = range(len(self.rows.names))
        if ranks:
            order = sorted(order, key=lambda move: ranks.get(self.rows.names[move].casefold(), len(ranks)))  # type: ignore[assignment]
        return np.array(order, np.uint32)

    def unmet_actions(self) -> list[str]:
        return [name for name in self._order if name.casefold() not in map(str.casefold, self.rows.names)]

    def _check(self, bench: Bench, guide: Guide | None) -> None:
        """Compiled code only knows that something failed. Python finds what, and where."""
        if self._callback:
            self._callback.check()
        if not bench.counts.has_failed:
            return
        row = self._unpacked(bench.failed)
        if guide:
            estimate_of(*guide, row)
        if not self.problem.is_goal(row):
            with users_code(lambda: failed_at(row)):
                verify(self.problem.calls, row, plain_text(row), None)
        raise self._disagreement(row)

    def _disagreement(self, row: Row) -> UnsteadyProblem:
        return UnsteadyProblem(
            f"At the state {told(row)}, the compiled code and the same code in Python give different answers. "
            f"Let them depend on the state alone, and let arrays hold int64.{place_of(self.rows.thing.apply)}"
        )

    def _unpacked(self, words: Array) -> Row:
        return tuple(words.astype("<i8").tobytes()[: self.width])

    def state(self, space: Space, node: int) -> Row:
        return self._unpacked(cast(RowSpace, space).known.rows[node])

    def action(self, space: Space, node: int, move: int) -> str:
        return self.rows.names[move]

    def follow(self, route: Route) -> Iterator[tuple[str, Row, float]]:
        row, steps = self.problem.start, []
        with users_code(lambda: failed_at(row)):
            for move in route.moves.tolist():
                if not (step := self.rows.step(row, move)):
                    raise self._disagreement(row)
                row = step[0]
                steps.append((self.rows.names[move], row, float(step[1])))
        return iter(steps)

    def states_of(self, listed: Listed) -> ListedStates:
        def estimates(guide: Guide, places: Array) -> Array:
            found, bench = np.empty(len(places)), self._bench(guide)
            estimate_each(cast(RowSpace, listed.space)._replace(bench=bench), listed.nodes[places], found)
            self._check(bench, guide)
            return found

        return ListedStates(lambda place: self.state(listed.space, listed.nodes[place]), estimates)
