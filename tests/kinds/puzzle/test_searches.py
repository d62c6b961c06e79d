import functools
import random
import re

import pytest

from solvers import make_puzzle
from solvers.kinds.puzzle.model import Puzzle, random_puzzle, usual_goal
from solvers.kinds.puzzle.pruning import duplicates
from solvers.kinds.puzzle.solve import PuzzleSolver
from solvers.kinds.table import kinds_for
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES, heuristics_for
from solvers.search.problem import plan
from solvers.search.result import Limits, Verdict
from solvers.search.settings import Settings
from tests import reference

EVERY_ALGORITHM = [
    Algorithm(search, heuristic)
    for search in SEARCHES.values()
    if "puzzle" in kinds_for(search) and search.name not in ("depth-limited", "hill-climbing")
    for heuristic in (heuristics_for("puzzle") if search.informed else [None])
]
HEURISTICS = {
    "misplaced": reference.misplaced,
    "manhattan": reference.manhattan,
    "linear-conflict": reference.linear_conflict,
}
KORF_12 = make_puzzle("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", "blank-first")


def seeded_puzzles(count=12):
    chance = random.Random(1)
    for seed in range(count):
        rows, columns = [(2, 2), (2, 3), (3, 2), (2, 4)][seed % 4]
        goal = tuple(chance.sample(range(rows * columns), rows * columns))
        yield random_puzzle(rows, columns, goal, seed, 12 if columns == 4 else None)


def run(puzzle, name, **limits):
    return PuzzleSolver(puzzle, Settings(Limits(**limits))).run(name)


@pytest.mark.parametrize("algorithm", EVERY_ALGORITHM, ids=lambda algorithm: algorithm.name)
def test_every_algorithm_keeps_its_promise(algorithm):
    for puzzle in seeded_puzzles():
        result = run(puzzle, algorithm.name)
        optimum = reference.board_distances(puzzle.goal, puzzle.columns)[puzzle.start]
        slides = functools.partial(reference.slides, columns=puzzle.columns)
        assert reference.walk(puzzle.start, result.moves, slides) == (puzzle.goal, result.cost)
        assert result.lower_bound <= optimum <= result.cost
        if algorithm.search.promise != "none":
            assert result.cost == result.lower_bound == optimum
        if algorithm.search.name == "weighted-astar":
            assert result.cost <= 2 * optimum


@functools.cache
def duplicates_of(rows, columns):
    return tuple("".join("ULRD"[move] for move in one) for one in duplicates(rows, columns, (0, 1, 2, 3), 13))


@pytest.mark.parametrize(
    "algorithm",
    [a for a in EVERY_ALGORITHM if a.search.loop in ("best-first", "deepening") and a.heuristic != "pdb"],
    ids=lambda algorithm: algorithm.name,
)
def test_counts_and_traces_equal_a_naive_search(algorithm):
    name = algorithm.search.name
    algorithm = Algorithm.named(algorithm.name + "@3" * (name == "beam"))
    for puzzle in seeded_puzzles():
        if name == "dfs" and puzzle.cells > 6:
            continue  # too slow for the reference
        slides = functools.partial(reference.slides, columns=puzzle.columns)
        h = functools.partial(
            HEURISTICS.get(algorithm.heuristic, lambda *_, **__: 0), goal=puzzle.goal, columns=puzzle.columns
        )
        if algorithm.search.loop == "best-first":
            naive = reference.graph_search(name, puzzle.start, [puzzle.goal], slides, h, width=3)
        else:
            estimate = h if algorithm.heuristic else puzzle.goal.__ne__
            skipped = duplicates_of(puzzle.rows, puzzle.columns) if algorithm.search.prunes else ()
            naive = reference.deepening(puzzle.start, puzzle.goal, slides, estimate, skipped)
        solver = PuzzleSolver(puzzle, Settings())
        result = solver.run(algorithm.name)
        assert (result.moves if result.status == "solved" else None) == naive.moves
        assert (result.expanded, result.generated, result.peak_frontier) == (
            len(naive.order),
            naive.generated,
            naive.peak,
        )
        trace = solver.record(result)["trace"]
        traced = naive.order if len(naive.order) <= 100 else naive.order[:20]
        taken = [trace["nodes"][step["node"]] for step in trace["steps"]]
        assert [tuple(node["state"]) for node in taken] == traced
        assert [node["h"] for node in taken] == [h(board) for board in traced]


def test_the_trace_lists_the_frontier_in_the_order_of_leaving():
    solver = PuzzleSolver(make_puzzle("321504867", "123405678"), Settings())
    for name in ("bfs", "dfs", "dijkstra", "greedy-manhattan", "astar-manhattan", "astar-pdb"):
        steps = solver.record(solver.run(name))["trace"]["steps"]
        assert [step["frontier"][0] for step in steps[:-1]] == [step["node"] for step in steps[1:]]


def test_ida_reproduces_korfs_node_count():
    result = run(KORF_12, "ida-manhattan")
    assert (result.cost, result.generated) == (45, 546_343)
    assert [bound for bound, _, _ in result.iterations] == [35, 37, 39, 41, 43, 45]
    assert sum(generated for _, _, generated in result.iterations) == 546_343


@pytest.mark.parametrize(
    ("start", "goal"), [("867254301", "123456780"), ("647850321", "123456780"), ("123456780", "867254301")]
)
def test_default_budgets_finish_the_deepest_8_puzzles(start, goal):
    puzzle = make_puzzle(start, goal)
    assert {run(puzzle, name).status for name in plan(puzzle, None)} == {"solved"}


@pytest.mark.parametrize("name", ["bfs", "dfs", "bidirectional-bfs", "astar-manhattan", "ida-manhattan", "iddfs"])
def test_a_budget_is_exact_and_keeps_the_counts(name):
    result = run(KORF_12, name, max_nodes=5000)
    assert (result.status, result.generated, result.cost) == ("limit", 5000, None)
    assert result.expanded > 1000 and result.lower_bound <= 45


def test_a_search_that_needs_its_whole_budget_finishes():
    assert run(KORF_12, "ida-manhattan", max_nodes=546_343).status == "solved"


def test_an_unfinished_ida_proves_a_lower_bound():
    runs = [run(KORF_12, "ida-manhattan", max_nodes=100_000), run(KORF_12, "constructive")]
    verdict = Verdict.of(runs)
    assert (verdict.best, verdict.lower_bound, verdict.optimum) == (runs[1].cost, 43, None)


@pytest.mark.parametrize(("name", "budget"), [("ida-manhattan", 20_000), ("ida-manhattan", 100_000), ("iddfs", 50_000)])
def test_a_stopped_search_names_a_budget_that_finishes_its_iteration(name, budget):
    stopped = run(KORF_12, name, max_nodes=budget)
    named, count = int(re.search(r"--max-nodes (\d+)", stopped.message)[1]), len(stopped.iterations)
    needed = sum(generated for _, _, generated in run(KORF_12, name, max_nodes=10**6).iterations[:count])
    assert budget < needed <= named < 2 * needed


def test_only_pattern_databases_on_the_15_puzzle_get_the_budget_for_80_moves():
    budgets = [
        random_puzzle(side, side, usual_goal("blank-last", side, side), 1).default_budget(Algorithm.named(name))
        for side, name in ((4, "ida-pdb"), (4, "ida-manhattan"), (5, "ida-pdb"))
    ]
    assert budgets[0] > 700_000_000 > budgets[1] == budgets[2]


@pytest.mark.parametrize("name", ["iddfs", "bfs"])
def test_the_time_limit_stops_a_compiled_search(name):
    result = run(KORF_12, name, max_nodes=10**12, seconds=0.05)
    assert result.status == "limit" and "time limit" in result.message


def test_constructive_solves_any_rectangle_to_any_goal():
    chance = random.Random(2)
    shapes = [(chance.randint(2, 7), chance.randint(2, 7)) for _ in range(400)] + [(2, 30), (30, 2)]
    for seed, (rows, columns) in enumerate(shapes):
        puzzle = random_puzzle(rows, columns, tuple(chance.sample(range(rows * columns), rows * columns)), seed)
        slides = functools.partial(reference.slides, columns=columns)
        assert reference.walk(puzzle.start, run(puzzle, "constructive").moves, slides)[0] == puzzle.goal


def test_constructive_solves_the_largest_board():
    assert run(random_puzzle(100, 100, usual_goal("snail", 100, 100), 1), "constructive").status == "solved"


def test_the_replay_refuses_a_wrong_path():
    puzzle = Puzzle(2, 2, (1, 2, 0, 3), (1, 2, 3, 0))
    assert puzzle.cost_of(bytes([2])) == 1
    for path in (b"", bytes([1]), bytes([2, 2]), bytes([0])):
        with pytest.raises(ValueError, match="path"):
            puzzle.cost_of(path)
