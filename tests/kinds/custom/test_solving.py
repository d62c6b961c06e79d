"""A user's own problem, from Python."""

import functools
import math
import random
import runpy
import tracemalloc
import weakref

import pytest

import solvers
from solvers import InputError, UserCodeError, compare, make_problem, solve
from solvers.kinds.table import solver_for
from solvers.search.result import Limits
from solvers.search.rules import CHOICES
from solvers.search.settings import Settings
from tests import reference
from tests.support import PROJECT, PUBLIC_DATA, needs_public_data

SEARCHES = ("bfs", "dfs", "dijkstra", "greedy", "astar", "weighted-astar", "beam@3", "hill-climbing", "rbfs", "ida")


def example(file, name):
    return runpy.run_path(str(PROJECT / "inputs" / "problems" / file))[name]


@pytest.mark.parametrize(
    ("file", "name", "arguments", "cost"),
    [
        ("missionaries.py", "Missionaries", {}, 11),
        ("missionaries.py", "Missionaries", {"people": 4}, None),
        ("jugs.py", "Jugs", {"big": 5, "want": 4}, 6),
        ("hanoi.py", "Hanoi", {"discs": 10}, 1023),
        ("pancakes.py", "Pancakes", {"stack": (4, 6, 2, 5, 1, 3)}, 7),
        ("word_ladder.py", "WordLadder", {"text": "cold cord card ward warm", "start": "cold", "goal": "warm"}, 4),
        ("blocks.py", "Klotski", {}, 116),
    ],
)
def test_the_examples_give_their_known_answers(file, name, arguments, cost):
    problem = example(file, name)(**arguments)
    result = solve(problem)
    assert (result.cost, result.status) == (cost, "unsolvable" if cost is None else "solved")
    state = problem.start
    for action in result.moves:
        state = next(after for one, after, _ in problem.successors(state) if one == action)
    assert cost is None or (problem.is_goal(state) and state == result.path[-1])


@needs_public_data
def test_rush_hour_gives_the_published_moves():
    rush_hour = example("blocks.py", "RushHour")
    for moves, board, _ in map(str.split, (PUBLIC_DATA / "rush-hour" / "boards.txt").read_text("utf-8").splitlines()):
        assert solve(rush_hour(board)).cost == int(moves)


def random_rules(chance, orders):
    return " ".join(f"{name}={chance.choice(list(values))}" for name, values in {**CHOICES, "order": orders}.items())


def same_search(built_in, own, name, rules, flat=lambda state: state):
    """Whether both ended. A puzzle never makes the move back, so its budget lasts longer."""
    ours, theirs = (solve(problem, name, rules=rules, max_nodes=20_000) for problem in (built_in, own))
    if "budget" in ours.message + theirs.message:
        return False
    assert (theirs.status, theirs.cost, theirs.expanded) == (ours.status, ours.cost, ours.expanded), (name, rules)
    assert theirs.path == list(map(flat, ours.path))
    if ours.expanded < 300:
        assert list(theirs.trace["state"]) == list(map(flat, ours.trace["state"]))
    return True


def test_a_puzzle_of_your_own_is_searched_as_ours_is():
    chance, compared = random.Random(1), 0
    for puzzle in solvers.parse("puzzle random moves=12 count=6\npuzzle random size=2x3 moves=15 count=6"):
        h = functools.partial(reference.manhattan, goal=puzzle.goal, columns=puzzle.columns)
        slides = functools.partial(reference.slides, columns=puzzle.columns)
        own = make_problem(puzzle.start, slides, puzzle.goal.__eq__, h)
        for name in SEARCHES:
            if name != "weighted-astar" or puzzle.cells < 9:  # `solve` knows only a small space to be consistent
                rules = random_rules(chance, ["UDLR", "RLDU", "ULRD", "DRUL"])
                compared += same_search(puzzle, own, name, rules, lambda rows: sum(rows, ()))
    assert compared > 100


def test_a_graph_of_your_own_is_searched_as_ours_is():
    chance, nodes = random.Random(2), "SABCDEF"
    for _ in range(20):
        costs = chance.choice([[1], [0, 1, 2], range(1, 9)])
        heads = {node: dict.fromkeys([*chance.sample(nodes + "G", 2), after]) for node, after in zip(nodes, "ABCDEFS")}
        edges = {node: {head: chance.choice(costs) for head in heads[node]} for node in nodes} | {"G": {}}
        h = {node: chance.randrange(4) for node in nodes} | {"G": 0}
        ways = {node: [(head, head, cost) for head, cost in edges[node].items()] for node in edges}
        own, graph = make_problem("S", ways.get, "G".__eq__, h.get), solvers.make_graph(edges, "S", "G", h=h)
        for name in (*SEARCHES, "iddfs", "depth-limited@2"):
            assert same_search(graph, own, name, random_rules(chance, ["listed", "name"]))
            assert not solve(own, name).optimal or solve(own, name).cost == solve(graph, "ucs").cost


class Aima:
    initial = 1

    def actions(self, state):
        return [("add", 1), ("times", 2)] if state < 20 else []

    def result(self, state, action):
        return state + 1 if action[0] == "add" else 2 * state

    def goal_test(self, state):
        return state == 10

    def path_cost(self, so_far, state, action, after):
        return so_far + action[1]

    def h(self, node):
        return node.state != 10


class Berkeley:
    def getStartState(self):
        return 1

    def isGoalState(self, state):
        return state == 10

    def getSuccessors(self, state):
        return [(state + 1, "add", 1), (2 * state, "times", 2)] if state < 20 else []


def test_the_other_spellings_are_taken_as_they_are():
    result = solve(Aima())
    assert (result.algorithm, result.cost, result.optimal, result.path[-2:]) == ("astar-given", 6, True, [5, 10])
    assert (result.moves[0], result.moves[-1]) == (("add", 1), ("times", 2))
    assert solve(Berkeley(), heuristic=lambda state, problem: not problem.isGoalState(state)).cost == 6
    assert list(compare(Berkeley())["algorithm"]) == ["bfs", "dfs", "iddfs", "dijkstra"]
    with pytest.raises(InputError, match="Make a problem of it"):
        solve(Aima)


def line(successors, heuristic=None, goal=5):
    return make_problem(0, successors, lambda state: state == goal, heuristic)


def onwards(state):
    yield "step", state + 1, 1
    yield "leap", state + 3, 4


def test_no_optimum_rests_on_a_heuristic_that_is_not_shown_admissible():
    endless = line(onwards, lambda state: max(0, 5 - state))
    assert (solve(endless).cost, solve(endless).optimal) == (5, None)
    assert compare(endless, "astar,ucs", max_nodes=500)["optimal"].tolist() == [True, True]
    finite = line(lambda state: onwards(state) if state < 9 else [], lambda state: 9 * (state == 1))
    assert (solve(finite).cost, solve(finite).optimal) == (6, None)
    fault = solver_for(finite, Settings()).audit(("given",))["given"]["counterexamples"]["admissible"]
    assert (fault["state"], fault["distance"], fault["moves"]) == ("1", 4, "step → step → step → step")


def test_a_sample_holds_only_distances_that_are_sure():
    def successors(state):  # the way round by 100 to 139 is free, and is longer than what is listed
        return [("end", 5, 9), ("round", 100, 0)] if state == 0 else [("on", state + 1 if state < 139 else 5, 0)]

    problem = line(successors, lambda state: 0 if state == 5 else 1)
    audit = solver_for(problem, Settings(Limits(20))).audit(("given",))["given"]
    assert (audit["admissible"], audit["exhaustive"], audit["states"]) == (None, False, 1)
    assert solver_for(problem, Settings()).audit(("given",))["given"]["admissible"] is False
    assert (solve(problem, "bfs").cost, solve(problem, "bfs").optimal) == (9, None)


def test_parallel_actions_and_namesakes_keep_their_own_costs():
    def successors(state):
        return [("go", state + 1, 3), ("go", state + 1, 2)] if state < 5 else []

    result = solve(line(successors, lambda state: 2 * (5 - state)))
    assert (result.cost, result.optimal, result.moves) == (10, True, ["go"] * 5)
    assert solver_for(line(successors, lambda state: 3 * (5 - state)), Settings()).is_admissible("given") is False
    assert solve(line(onwards, lambda state: math.inf if state > 5 else 0)).cost == 5


def test_a_search_outgrows_its_arrays_unnoticed():
    def fan(state):
        return [(n, n, 1) for n in range(1, 500)] if state == 0 else [("on", state + 499, 1)]

    for name in ("bfs", "astar", "iddfs", "rbfs"):
        assert solve(line(fan, goal=499 * 3), name).cost == 3
    result = solve(line(fan, goal=499 * 700), "bfs")
    assert (result.cost, result.expanded, result.optimal) == (700, 499 * 700 + 1, True)


def test_a_second_search_calls_nothing_again():
    calls = []
    problem = line(lambda state: calls.append(state) or [("on", state + 1, 1)] * (state < 900), goal=-1)
    compare(problem, "bfs")
    once = len(calls)
    calls.clear()
    assert set(compare(problem, "bfs,dfs,ucs")["status"]) == {"unsolvable"} and len(calls) == once


def test_an_endless_space_ends_at_a_limit():
    assert set(compare(line(onwards, lambda _: 0, goal=-1), max_nodes=3000)["status"]) == {"limit"}
    heavy = make_problem(b"", lambda state: [("grow", state + bytes(2), 1)], lambda _: False)
    run = solver_for(heavy, Settings(Limits(gigabytes=0.1))).run("dfs")
    assert (run.status, run.message) == ("limit", "Stopped at the memory limit of 0.1 GB.")


def test_a_solved_problem_keeps_no_states():
    problem = line(lambda state: [("on", state + 1, 1)], goal=30_000)
    solve(problem, "bfs")
    tracemalloc.start()
    solve(problem, "bfs")
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 500_000


class Cell:
    def __init__(self, place):
        self.place = place


class EqualCell(Cell):
    def __eq__(self, other):
        return self.place == other.place

    def __hash__(self):
        return self.place


def raises(state):
    yield "on", state + 1, 1 // (3 - state)


def gives_a_list(state):
    yield "on", state + 1, 1
    yield "list", [state] if state == 40 else 0, 1


def pays_back(state):
    yield "on", state + 1, 1 if state < 40 else -2


CALLS = iter(range(1, 10**6))


def changes_its_mind(state):
    return [("on", state + next(CALLS), 1)]


def moves_in_place(cell):
    cell.place += 1
    yield "on", cell, 1
    cell.place -= 1


def spoils_a_late_state(cell):
    yield "on", EqualCell(cell.place + 1), 1
    cell.place += 100 * (cell.place == 40)


def never_equal(cell):
    return [("on", Cell(cell.place), 1)]


@pytest.mark.parametrize(
    ("start", "successors", "words"),
    [
        (0, raises, ["at the state 3", "1 // (3 - state)", "ZeroDivisionError"]),
        (0, gives_a_list, ["At the state 40", "leads to [40], a list", 'yield "list"']),
        (0, pays_back, ["At the state 40", "costs -2", "else -2"]),
        (0, changes_its_mind, ["At the state 0", "changed from one call", "in changes_its_mind"]),
        (EqualCell(0), moves_in_place, ["EqualCell(place=0)", "changed to EqualCell(place=1)", "in moves_in_place"]),
        (EqualCell(0), spoils_a_late_state, ["changed to EqualCell(place=140)", "in spoils_a_late_state"]),
        (Cell(0), never_equal, ["No two of Cell are equal", "in never_equal"]),
        (0, lambda state: [(state + 1, 1)], ["a successor is (1, 1)"]),
        (0, lambda state: None, ["the successors are None"]),
    ],
)
def test_a_fault_gets_the_users_line_and_the_state(start, successors, words):
    with pytest.raises(UserCodeError) as fault:
        solve(make_problem(start, successors, lambda _: False), max_nodes=1000)
    assert all(word in str(fault.value) for word in words) and "solvers" not in str(fault.value), fault.value


@pytest.mark.parametrize("value", [-1, None, math.nan, "3"])
def test_an_estimate_that_is_none_is_named(value):
    with pytest.raises(UserCodeError, match=f"returned {value!r} for 3"):
        solve(line(onwards, lambda state: value if state == 3 else 0))


def test_a_path_cost_that_is_no_sum_is_refused():
    class Bottleneck:
        initial = 0
        actions, result = lambda self, state: [2, 3], lambda self, state, action: state + action
        goal_test, path_cost = lambda self, state: state >= 6, lambda self, c, state, action, after: max(c, action)

    with pytest.raises(UserCodeError, match="path_cost does not add"):
        solve(Bottleneck(), "ucs")


def test_a_goal_test_that_gives_no_answer_is_named():
    def yields(state):
        yield state == 1

    assert "gave None" in solve(make_problem(0, lambda state: [], lambda state: None), "bfs").message
    with pytest.raises(InputError, match="goal test yields"):
        solve(make_problem(0, lambda state: [], yields), "bfs")


def test_a_second_report_sees_what_has_changed(tmp_path):
    costs = [1]
    problem = make_problem(0, lambda state: [("on", state + 1, costs[0])], lambda state: state == 2)
    for costs[0] in (1, 5):
        index = solvers.report(problem, tmp_path, ["dijkstra"])
        assert f"cost of {2 * costs[0]}," in index.read_text("utf-8")


def test_a_path_search_keeps_only_its_path_and_counts_as_a_plain_recursion_does():
    alive = weakref.WeakSet()

    class Name(str):
        pass

    def successors(state):
        for letter in "abc":
            alive.add(after := Name(state[-11:] + letter))
            yield letter, after, 1
        most.append(len(alive))

    most, generated = [], sum(3**depth for bound in range(10) for depth in range(1, bound + 2))
    result = solve(make_problem(Name(""), successors, lambda state: state == "c" * 9), "iddfs")
    assert result.moves == ["c"] * 9 and max(most) < 4200
    assert generated - 2 * 3**10 < result.generated < generated


def test_a_listing_that_no_check_asks_for_is_small_whatever_the_budget():
    asked = []
    problem = line(lambda state: asked.append(state) or onwards(state), lambda state: max(0, 5 - state))
    assert compare(problem, "astar", max_nodes=10**8)["cost"].tolist() == [5] and max(asked) < 60_000
