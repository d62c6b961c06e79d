import collections
import functools
import random

import pytest

from solvers import make_puzzle, solve
from solvers.kinds.puzzle.listed_boards import list_boards
from solvers.kinds.puzzle.model import Puzzle, random_puzzle, usual_goal
from solvers.kinds.puzzle.solve import PuzzleSolver
from solvers.runtime.errors import UserCodeError
from solvers.runtime.user_code import Module, UserCode
from solvers.search.settings import Settings
from solvers.search.user_heuristic import UserHeuristic
from tests import reference

SOURCE = """
def manhattan_of(state, goal):
    total = 0
    for r in range(len(state)):
        for c in range(len(state[0])):
            for gr in range(len(state)):
                for gc in range(len(state[0])):
                    if state[r][c] and state[r][c] == goal[gr][gc]:
                        total += abs(r - gr) + abs(c - gc)
    return total

def compilable(state, goal):
    return manhattan_of(state, goal)

def pythonic(state, goal):
    home = {tile: (r, c) for r, row in enumerate(goal) for c, tile in enumerate(row)}
    return sum(abs(r - home[t][0]) + abs(c - home[t][1]) for r, row in enumerate(state) for c, t in enumerate(row) if t)

def with_blank(state, goal):
    return sum(a != b for row, wanted in zip(state, goal) for a, b in zip(row, wanted))

def doubled(state, goal):
    return 2 * manhattan_of(state, goal)

def patchy(state, goal):
    return manhattan_of(state, goal) * (state[0][0] % 3) / 2

def overflows(state, goal):
    return manhattan_of(state, goal) * (2 ** (62 + len(state)) // 2 ** (62 + len(state)))

def fails_far_away(state, goal):
    return manhattan_of(state, goal) + 0 * state[0][7 if state[0] == (14, 1, 9, 6) and state[1][3] == 0 else 0]

def negative(state, goal):
    return -1

def huge(state, goal):
    return 10 ** 400

def no_number(state, goal):
    return "3"
"""
KORF_12 = make_puzzle("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", "blank-first")
SMALL = make_puzzle("1 4 3 7/6 2 0 5")
SCRAMBLED_15 = random_puzzle(4, 4, KORF_12.goal, 1, 30)


def solver(puzzle, name):
    return PuzzleSolver(
        puzzle,
        Settings(
            heuristics=(UserHeuristic("puzzle", name, UserCode(Module("", "mine.py", SOURCE), (), "digest", "key")),)
        ),
    )


@pytest.mark.parametrize(("name", "state", "estimate"), [("with_blank", 1, 2), ("doubled", 1, 2)])
def test_an_overestimate_is_caught_nearest_the_goal(name, state, estimate):
    audit = solver(SMALL, name).audit((name,))[name]
    example = audit["counterexamples"]["admissible"]
    assert audit["admissible"] is False and (example["distance"], example["estimate"]) == (state, estimate)
    board = tuple(tile for row in example["state"] for tile in row)
    assert reference.walk(board, example["moves"], functools.partial(reference.slides, columns=4)) == (SMALL.goal, 1)
    run = solver(SMALL, name).run(f"astar-{name}")
    assert (run.status, run.lower_bound) == ("solved", 0)


def test_the_failures_are_counted():
    distances = reference.board_distances(SMALL.goal, 4)
    expected = sum(2 * reference.manhattan(board, SMALL.goal, 4) > d for board, d in distances.items())
    assert solver(SMALL, "doubled").audit(("doubled",))["doubled"]["counterexamples"]["admissible"]["count"] == expected


def test_astar_finds_the_optimum_with_an_inconsistent_heuristic():
    audit = solver(SMALL, "patchy").audit(("patchy",))["patchy"]
    assert (audit["admissible"], audit["consistent"]) == (True, False)
    for seed in range(60):
        puzzle = random_puzzle(2, 4, SMALL.goal, seed)
        optimum = reference.board_distances(puzzle.goal, 4)[puzzle.start]
        assert solver(puzzle, "patchy").run("astar-patchy").cost == optimum


@pytest.mark.parametrize(("name", "slow"), [("compilable", False), ("pythonic", True), ("overflows", True)])
@pytest.mark.parametrize("search", ["astar", "ida"])
def test_on_a_large_board_it_runs_in_our_loops_and_proves_nothing(name, slow, search):
    ours, own = solve(SCRAMBLED_15, f"{search}-manhattan"), solver(SCRAMBLED_15, name)
    run = own.run(f"{search}-{name}")
    assert (run.cost, run.expanded, run.generated) == (ours.cost, ours.expanded, ours.generated)
    assert ("200,000" in run.message) == slow
    assert run.lower_bound == 0 and own.audit((name,))[name]["admissible"] is None


@pytest.mark.parametrize("search", ["astar", "ida"])
def test_from_python_a_function_is_compiled_only_for_a_long_search(search):
    def counted(state, goal):
        asked.append(state)
        return functions["pythonic"](state, goal)

    functions, asked = {}, []
    exec(SOURCE, functions)
    near = random_puzzle(4, 4, KORF_12.goal, 1, 12)
    for puzzle, heuristic in ((near, counted), (KORF_12, functions["compilable"])):
        theirs, ours = solve(puzzle, search, heuristic=heuristic), solve(puzzle, f"{search}-manhattan")
        assert (theirs.moves, theirs.generated, theirs.message) == (ours.moves, ours.generated, "")
    assert ours.generated > 10_000 and len(asked) < 200


def test_a_search_with_a_time_limit_is_not_begun_twice():
    def asked_once(state, goal):
        asked[state] += 1
        return 0

    asked = collections.Counter()
    solve(KORF_12, heuristic=asked_once, time_limit=60, max_nodes=10_500)
    assert sum(count > 1 for count in asked.values()) < 100 < len(asked)


def test_a_failure_inside_a_compiled_search_gives_the_users_traceback_and_the_state():
    with pytest.raises(UserCodeError, match=r'(?s)\(\(14, 1, 9, 6\), \(4, 8, 12, 0\).*"mine.py", line.*IndexError'):
        solver(KORF_12, "fails_far_away").run("astar-fails_far_away")


@pytest.mark.parametrize("name", ["negative", "no_number", "huge"])
def test_a_result_that_is_no_estimate_is_an_error(name):
    with pytest.raises(UserCodeError, match="returned"):
        solver(SMALL, name).run(f"astar-{name}")


def test_the_sampled_distances_are_true():
    goal = usual_goal("blank-first", 4, 4)
    listed = list_boards(4, 4, goal)
    assert listed.distance.max() > 25
    for state in random.Random(5).sample(range(len(listed.boards)), 60):
        puzzle = Puzzle(4, 4, tuple(listed.boards[state].tolist()), goal)
        assert solve(puzzle, "ida-manhattan").cost == listed.distance[state] == puzzle.cost_of(listed.way_home(state))
