import random

import numpy as np
import pytest

from solvers import make_puzzle, solve
from solvers.kinds.puzzle import patterns
from solvers.kinds.puzzle.heuristics import Distances, estimates_of
from solvers.kinds.puzzle.model import random_puzzle, usual_goal
from solvers.kinds.puzzle.solve import PuzzleSolver
from solvers.runtime import tables
from solvers.search.settings import Settings
from tests import reference

GOAL = usual_goal("blank-last", 3, 3)
NAMES = ("misplaced", "manhattan", "linear-conflict", "pdb")


def estimates(name, rows, columns, goal, boards):
    heuristic = (
        patterns.pattern_heuristic(rows, columns, goal) if name == "pdb" else Distances.new(name, rows, columns, goal)
    )
    return estimates_of(heuristic, np.array(boards, np.uint16))


@pytest.mark.parametrize("name", NAMES)
def test_admissible_on_all_181440_boards(name):
    distances = reference.board_distances(GOAL, 3)
    assert len(distances) == 181_440
    assert (estimates(name, 3, 3, GOAL, list(distances)) <= list(distances.values())).all()


def test_a_reversed_row_costs_two_detours_not_three():
    assert estimates("linear-conflict", 3, 3, GOAL, [(3, 2, 1, 4, 5, 6, 7, 8, 0)]).tolist() == [4 + 4]


@pytest.mark.parametrize("name", NAMES[:3])
def test_equal_to_their_definitions(name):
    chance, naive = random.Random(3), getattr(reference, name.replace("-", "_"))
    for rows, columns in ((2, 5), (5, 2), (4, 4), (3, 6)):
        goal, *boards = (tuple(chance.sample(range(rows * columns), rows * columns)) for _ in range(100))
        assert estimates(name, rows, columns, goal, boards).tolist() == [
            naive(board, goal, columns) for board in boards
        ]


@pytest.mark.parametrize(("rows", "columns"), [(2, 3), (2, 4), (4, 2)])
def test_pattern_databases_lie_between_manhattan_and_the_truth_for_every_blank(rows, columns):
    chance = random.Random(4)
    for blank in range(rows * columns):
        goal = chance.sample(range(1, rows * columns), rows * columns - 1)
        goal = (*goal[:blank], 0, *goal[blank:])
        distances = reference.board_distances(goal, columns)
        manhattan, pdb = (estimates(name, rows, columns, goal, list(distances)) for name in ("manhattan", "pdb"))
        assert (manhattan <= pdb).all() and (manhattan < pdb).any() and (pdb <= list(distances.values())).all()


@pytest.mark.parametrize(
    ("rows", "columns", "blank"), [(3, 3, 4), (3, 3, 5), (3, 4, 6), (2, 6, 0), (4, 4, 15), (4, 4, 9), (4, 4, 2)]
)
def test_pattern_databases_find_the_optimum_for_any_goal(rows, columns, blank):
    goal = random.Random(blank).sample(range(1, rows * columns), rows * columns - 1)
    for seed in range(8):
        puzzle = random_puzzle(rows, columns, (*goal[:blank], 0, *goal[blank:]), seed, 40)
        assert (
            solve(puzzle, "ida-pdb").cost
            == solve(puzzle, "astar-pdb").cost
            == solve(puzzle, "ida-linear-conflict").cost
        )


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "cache_folder", lambda: tmp_path)
    patterns._tables.cache_clear()
    yield tmp_path
    patterns._tables.cache_clear()


def test_goals_with_the_blank_in_any_corner_share_one_table(own_cache):
    for goal in ("123456780", "012345678", "870654321", "123456078"):
        patterns.pattern_heuristic(3, 3, tuple(map(int, goal)))
    assert len(list(own_cache.glob("*.bin"))) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-100], lambda data: b"", lambda data: data[:99] + b"\x7f" + data[100:]]
)
def test_a_damaged_table_is_built_again(own_cache, damage):
    patterns.pattern_heuristic(3, 3, GOAL)
    (file,) = own_cache.glob("*.bin")
    whole = file.read_bytes()
    patterns._tables.cache_clear()
    file.write_bytes(damage(whole))
    assert solve(make_puzzle("867254301"), "ida-pdb").cost == 31
    assert file.read_bytes() == whole


def test_the_audit_passes_ours_and_agrees_with_the_reference():
    audits = PuzzleSolver(make_puzzle("123456780"), Settings()).audit(NAMES)
    assert {(a["admissible"], a["consistent"], a["zero_at_goal"], a["states"]) for a in audits.values()} == {
        (True, True, True, 181_440)
    }
    assert audits["linear-conflict"]["dominates"] == ["misplaced", "manhattan"]
    shares = [reference.misplaced(board, GOAL, 3) / d for board, d in reference.board_distances(GOAL, 3).items() if d]
    assert audits["misplaced"]["mean_share"] == pytest.approx(np.mean(shares), abs=1e-4)
