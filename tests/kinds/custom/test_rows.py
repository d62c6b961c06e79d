"""A problem that is written as a row of numbers: compiled, it must do just what its plain twin does."""

import random
import runpy
import subprocess
import sys

import numpy as np
import pytest

from solvers import InputError, UserCodeError, make_problem, solve
from solvers.api.solving import under
from solvers.kinds.table import solver_for
from solvers.search.rules import CHOICES
from solvers.search.settings import Settings
from tests.support import PROJECT

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")  # so nothing falls back to Python unnoticed
SEARCHES = ("bfs", "dfs", "dijkstra", "greedy", "astar", "weighted-astar", "beam@3", "rbfs", "ida", "iddfs")


class Walk:
    """A random graph. Its node is spread over a row, to reach every word of that."""

    def __init__(self, seed):
        chance = np.random.default_rng(seed)
        self.start, self.moves = [0] * int(chance.integers(1, 30)), ["a", "b", "c"]
        self.heads, self.costs = chance.integers(-1, 12, (12, 3)), chance.integers(seed % 2, 2 + seed % 3, (12, 3)) / 2
        self.h, self.goals = chance.integers(0, 2, 12), (11, 11.0)

    def node(self, state, scale=23):
        return state[-1] // scale

    def apply(self, state, move):
        node = self.node(state)
        if self.heads[node, move] < 0:
            return None
        state[:] = self.heads[node, move] * 23
        return self.costs[node, move]

    def is_goal(self, state):
        return self.node(state) == self.goals[0]

    def heuristic(self, state):
        return self.h[self.node(state)]


def plain_twin(walk):
    def successors(row):
        for name, head, cost in zip(walk.moves, walk.heads[row[0] // 23].tolist(), walk.costs[row[0] // 23].tolist()):
            if head >= 0:
                yield name, (head * 23,) * len(row), cost

    return make_problem(tuple(walk.start), successors, lambda row: row[0] == 253, lambda row: walk.h[row[0] // 23])


def facts(result):
    counts = result.status, result.cost, result.optimal, result.expanded, result.generated
    return *counts, result.moves, result.path, result.trace.to_dict()


def test_each_search_takes_the_steps_of_the_plain_twin():
    chance, statuses = random.Random(1), set()
    choices = {**CHOICES, "order": ["listed", "name", "c,a"], "ties": ["newest"]}
    choices["repeats"] = list(CHOICES["repeats"])[:1]
    for seed in range(30):
        for name in SEARCHES:
            rules = " ".join(f"{rule}={chance.choice(list(values))}" for rule, values in choices.items())
            ours, twin = (solve(one, name, rules=rules, max_nodes=300) for one in (Walk(seed), plain_twin(Walk(seed))))
            assert facts(ours) == facts(twin), (seed, name, rules)
            statuses.add(ours.status)
    assert statuses >= {"solved", "unsolvable"}


def test_the_listing_and_the_audit_are_those_of_the_plain_twin():
    for seed in range(20):
        ours, twin = (solver_for(under("", one), Settings()) for one in (Walk(seed), plain_twin(Walk(seed))))
        assert (ours.audit(("given",)), ours.soft_locks()) == (twin.audit(("given",)), twin.soft_locks())


def test_the_example_sorts_its_pancakes_as_the_plain_one_does():
    folder = PROJECT / "inputs" / "problems"
    stack, plain = runpy.run_path(folder / "compiled_pancakes.py")["Stack"], runpy.run_path(folder / "pancakes.py")
    for size, seed in ((7, 1), (20, 2), (30, 4)):
        ours = solve(stack(size, seed), "ida", assume="admissible")
        twin = solve(plain["Pancakes"](stack(size, seed).start), "ida-gap", assume="admissible")
        assert (ours.cost, ours.generated, ours.moves) == (twin.cost, twin.generated, twin.moves)
        assert ours.optimal == twin.optimal == "assumed"
    assert solve(stack(8, 3), "bfs").cost == solve(stack(8, 3), heuristic=lambda state: state.max() != state[-1]).cost


class Counting:
    """Its fault lies past the states on which the compiled code is first compared."""

    start, moves = (0, 0), ("on",)

    def __init__(self, fault):
        self.fault, self.table = fault, np.ones(100 if fault == 0 else 300, np.int64)

    def apply(self, state, move):
        step = self.table[state[0]]
        state[0] += step
        if state[0] == 100:
            state[1] = (0, 256, -1, 2**32, 0, 0, 0, 0)[self.fault]
            return (1, 1, 1, 1, -1, 1, 1, 1)[self.fault] // (self.fault != 5)
        return 1

    def is_goal(self, state):
        return state[0] == 200 or state[2 if self.fault == 6 and state[0] == 100 else 0] < 0

    def heuristic(self, state):
        return -1 if self.fault == 7 and state[0] == 100 else 0


@pytest.mark.parametrize("name", ["astar", "ida"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (0, ["at the state (100, 0)", "self.table[state[0]]", "IndexError"]),
        (1, ["At the state (99, 0), the move on leads to (100, 256)", "0 to 255", "def apply"]),
        (2, ["leads to (100, -1)"]),
        (3, ["leads to (100, 4294967296)"]),
        (4, ["costs -1"]),
        (5, ["ZeroDivisionError"]),
        (6, ["The goal test failed on (100, 0)", "IndexError"]),
        (7, ["returned -1 for (100, 0)"]),
    ],
)
def test_a_fault_in_compiled_code_is_told_as_python_would(name, fault, words):
    with pytest.raises(UserCodeError) as error:
        solve(Counting(fault), name)
    assert all(word in str(error.value) for word in words), error.value


class Upwards:
    start, moves = (0,), ("on",)

    def apply(self, state, move):
        state[0] += 1
        return 1

    def is_goal(self, state):
        return state[0] == 9


class WithASet(Upwards):
    wanted = frozenset([9])

    def is_goal(self, state):
        return state[0] in self.wanted


class Unchecked(Upwards):
    def is_goal(self, state):
        return state.flat[0] == 9


class SumsTruths(Upwards):
    def heuristic(self, state):
        return (state[0] < 8) + (state[0] < 7)  # NumPy takes this for `or`


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (WithASet(), r"`return state\[0\] in self.wanted`: wanted is a frozenset"),
        (Unchecked(), "does not check an index into `flat`"),
        (SumsTruths(), r"test_rows.py:\d+: Numba and Python give different answers at \(0,\)"),
    ],
)
def test_what_cannot_be_compiled_runs_as_python_and_says_why(problem, words):
    with pytest.warns(RuntimeWarning, match=words):
        assert solve(problem, "astar" if hasattr(problem, "heuristic") else "bfs").cost == 9


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"start": [256]}, "0 to 255"), ({"start": [[1]]}, "no row"), ({"moves": ["a", "a"]}, "2 moves are called 'a'")],
)
def test_a_bad_start_or_move_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        solve(type("Bad", (Upwards,), changes)(), "bfs")


def test_false_is_no_free_move():
    with pytest.raises(UserCodeError, match="Return the move's cost, or None"):
        solve(type("Bad", (Upwards,), {"apply": lambda self, state, move: False})(), "bfs")


KEPT = """
import sys, numba.core.event, solvers
WANTED = int(sys.argv[1])
def is_wanted(number):
    return number == WANTED
class Upwards:
    start, moves = (0,), ("on",)
    def apply(self, state, move):
        state[0] += 1
        return 1
    def is_goal(self, state):
        return is_wanted(state[0])
with numba.core.event.install_recorder("numba:compile") as compiled:
    print(solvers.solve(Upwards(), "bfs").cost, len(compiled.buffer) > 0)
"""


def test_compiled_code_is_kept_until_anything_in_it_changes():
    def run(wanted):
        command = [sys.executable, "-W", "error::RuntimeWarning", "-c", KEPT, str(wanted)]
        return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True).stdout.split()

    assert [run(40)[0], run(41)[0]] == ["40", "41"]
    assert run(40) == ["40", "False"]
