"""A course's rules, on all three kinds, against a twin that keeps whole paths in a plain list."""

import functools
import itertools
import random
from typing import NamedTuple

import pytest

import solvers
from solvers import InputError
from solvers.kinds.table import solver_for
from solvers.search.result import Limits
from solvers.search.rules import CHOICES
from solvers.search.settings import Settings
from tests import reference
from tests.support import PUBLIC_DATA, needs_public_data, problem_of, read, rejection_of

WEIGHTS = {"dijkstra": (1, 0), "greedy": (0, 1), "astar": (1, 1), "weighted-astar": (1, 2)}
MOST = 300


class World(NamedTuple):
    problem: object
    start: object
    goals: list
    successors: object  # of a path, in order: (state, cost)
    h: object
    consistent: bool = True


def twin(name, world, rules):
    """The first expansions, and the cost if it ends within them."""
    g_weight, h_weight = WEIGHTS.get(name, (0, 0))
    h, is_tree = world.h if h_weight else lambda _: 0, rules["repeats"] == "path"
    ages = itertools.count()
    frontier, best, closed, order = [(next(ages), 0, (world.start,))], {}, set(), []
    best[world.start] = frontier[0]

    def rank(entry):
        age, g, path = entry
        ties = {"newest": (-age,), "oldest": (age,), "lowest-h": (h(path[-1]), -age), "name": (path[-1], age)}
        return {"bfs": age, "dfs": -age}.get(name, (g_weight * g + h_weight * h(path[-1]), ties[rules["ties"]]))

    while frontier and len(order) < MOST:
        frontier.remove(entry := min(frontier, key=rank))
        if not is_tree and entry[2][-1] in closed:
            continue
        _, g, path = entry if is_tree else best[entry[2][-1]]
        closed.add(path[-1])
        order.append(path[-1])
        if path[-1] in world.goals:
            return order, g
        options = world.successors(path)
        for state, cost in options if name in ("bfs", "dfs") and rules["goal-test"] == "generated" else ():
            if state in world.goals:
                return [*order, state], g + cost
        for state, cost in options[::-1] if name == "dfs" and rules["dfs"] == "first" else options:
            if is_tree or state not in best:
                wanted = state not in path
            elif state in closed and (world.consistent or rules["reopen"] == "no" or not (g_weight and h_weight)):
                wanted = False
            else:
                is_better = g + cost < best[state][1] and (name, rules["ties"]) != ("greedy", "oldest")
                wanted = {"bfs": False, "dfs": rules["requeue"] == "yes"}.get(name, is_better)
            if wanted:
                closed.discard(state)
                best[state] = next(ages), g + cost, (*path, state)
                frontier.append(best[state])
    return order, None


def on_a_grid(steps, order):
    def successors(path):
        options = sorted(steps(path[-1]), key=lambda option: order.index(option[0]))
        return [(state, cost) for _, state, cost in options if (state,) != path[-2:-1]]

    return successors


def puzzle_world(chance, rules):
    rules["order"] = "".join(chance.sample("ULRD", 4))
    puzzle = problem_of(f"puzzle random size={chance.choice(['2x3', '3x3'])} moves=8 seed={chance.randrange(999)}")
    slides = functools.partial(reference.slides, columns=3)
    h = functools.partial(reference.manhattan, goal=puzzle.goal, columns=3)
    return World(puzzle, puzzle.start, [puzzle.goal], on_a_grid(slides, rules["order"]), h)


def maze_world(chance, rules):
    rules["order"] = "".join(chance.sample("ULRD", 4))
    costs = [[chance.choice([0, 1, 1, 1, 2]) for _ in range(5)] for _ in range(4)]
    costs[1][1] = costs[3][4] = 1
    maze, steps = solvers.make_maze(costs, (1, 1), (3, 4), costs=True), reference.Ground(costs).steps
    return World(maze, (1, 1), [(3, 4)], on_a_grid(steps, rules["order"]), lambda cell: 7 - sum(cell))


def graph_world(chance, rules):
    rules["order"], names = chance.choice(["listed", "name"]), chance.sample("ABCDEFGHJ", 9)
    edges = {
        name: {other: chance.randrange(5) for other in chance.sample(names, chance.randint(1, 4))} for name in names
    }
    h = {name: chance.randrange(6) for name in names}
    consistent = all(h[a] <= cost + h[b] for a in edges for b, cost in edges[a].items())
    arranged = sorted if rules["order"] == "name" else list
    graph = solvers.make_graph(edges, names[0], names[-2:], h=h)
    return World(graph, names[0], names[-2:], lambda path: arranged(edges[path[-1]].items()), h.get, consistent)


def traced(solver, run):
    trace = solver.record(run)["trace"]
    states = (trace["nodes"][step["node"]]["state"] for step in trace["steps"])
    return [state if isinstance(state, str) else tuple(state) for state in states]


def random_cases(make, count):
    chance = random.Random(make.__name__)
    for _ in range(count):
        rules = {name: chance.choice(list(values)) for name, values in CHOICES.items()}
        world = make(chance, rules)
        yield world, rules, solver_for(world.problem.under(rules), Settings(Limits(5000), trace=MOST))


@pytest.mark.parametrize("make", [puzzle_world, maze_world, graph_world])
def test_the_order_under_random_rules_is_the_twins(make):
    for world, rules, solver in random_cases(make, 200 if make is graph_world else 20):
        optimum = solvers.solve(world.problem, "dijkstra").cost
        for name in ("bfs", "dfs", *WEIGHTS):
            run = solver.run(name + f"-{world.problem.usual_heuristic}" * (name in WEIGHTS and name != "dijkstra"))
            order, cost = twin(name, world, rules)
            assert traced(solver, run) == order[:MOST], (name, rules)
            assert optimum is None or run.lower_bound <= optimum
            if len(order) < MOST:
                assert (run.cost, run.expanded) == (
                    cost,
                    len(order) - (cost is not None and rules["count-goal"] == "no"),
                )


@pytest.mark.parametrize("name", ["iddfs", "ida-given"])
def test_deepening_on_a_graph_is_the_textbooks(name):
    def visit(world, path, g, bound, order, passed):
        f = len(path) - 1 if name == "iddfs" else g + world.h(path[-1])
        if f > bound and len(path) > 1:
            return passed.append(f)
        order.append(path[-1])
        options = [option for option in world.successors(path) if option[0] not in path]
        results = (visit(world, (*path, state), g + cost, bound, order, passed) for state, cost in options)
        return g if path[-1] in world.goals else next((cost for cost in results if cost is not None), None)

    for world, _, solver in random_cases(graph_world, 100):
        order, passed, cost = [], [0 if name == "iddfs" else world.h(world.start)], None
        while passed and cost is None:
            cost = visit(world, (world.start,), 0, min(passed), order, passed := [])
        run = solver.run(name)
        assert (traced(solver, run), run.cost) == (order[:MOST], cost)
        assert run.status == ("unsolvable" if cost is None else "solved")


def test_deepening_on_a_puzzle_follows_the_order():
    chance = random.Random(3)
    for _ in range(10):
        world = puzzle_world(chance, rules := {})
        slides = sorted_slides(rules["order"])
        solver = solver_for(world.problem.under(rules), Settings(trace=MOST))
        assert (
            traced(solver, solver.run("ida-manhattan"))
            == reference.deepening(world.start, *world.goals, slides, world.h).order
        )


def sorted_slides(order):
    return lambda board: sorted(reference.slides(board, 3), key=lambda option: order.index(option[0]))


@needs_public_data
@pytest.mark.parametrize(
    ("file", "rules", "counts"),
    [
        ("pacman/mediumMaze.lay", "cs188", {"dfs": 146, "bfs": 269, "astar": 221}),
        ("pacman/bigMaze.lay", "cs188", {"dijkstra": 620, "astar": 549}),
        ("cs50/maze2.txt", "cs50", {"dfs": 194, "bfs": 77}),
    ],
)
def test_the_published_counts(file, rules, counts):
    (maze,) = solvers.read(PUBLIC_DATA / file)
    assert {name: solvers.solve(maze, name, rules=rules).expanded for name in counts} == counts
    assert "medium" not in file or solvers.solve(maze, "dfs", rules=rules).cost == 130


def test_berkeleys_order_on_a_puzzle_is_up_down_left_right():
    puzzle = solvers.make_puzzle("283164705", "123804765")
    assert solvers.solve(puzzle, "bfs", rules="cs188").expanded == 34
    assert "order U, D, L, R" in puzzle.under({"rules": "cs188"}).successor_order


def test_a_preset_is_named_only_where_its_rules_hold_on_that_kind():
    maze = solvers.make_maze("S.\n.E")
    folders = {maze.under({"rules": "cs188", "order": order}).directory for order in ("UDRL", "UDLR", "ULRD")}
    assert len(folders) == 3 and maze.under({"rules": "cs188"}).directory in folders


def test_without_reopening_no_optimum_is_claimed_under_an_inconsistent_heuristic():
    edges = {"S": {"A": 1, "B": 1}, "A": {"C": 1}, "B": {"C": 2}, "C": {"G": 3}}
    graph = solvers.make_graph(edges, "S", "G", h={"S": 2, "A": 4, "B": 1, "C": 1})
    results = [solvers.solve(graph, rules=rules) for rules in ("", "reopen=no", "cs188", "cs188 reopen=yes")]
    assert [(result.cost, result.optimal) for result in results] == [(5, True), (6, None), (6, None), (5, True)]
    assert solvers.solve(solvers.make_graph(edges, "S", "G", h={"A": 1}), rules="cs188").optimal


@pytest.mark.parametrize("line", ["puzzle random size=2x3", "maze random size=9x9 generator=terrain"])
def test_without_reopening_a_users_heuristic_proves_only_if_it_is_consistent(line):
    def patchy(state, goal):
        if isinstance(state[0], int):
            return (state[0] * 7 + state[1]) % 2 * problem.terrain.cheapest * (16 - sum(state))
        return reference.board_distances(sum(goal, ()), 3)[sum(state, ())] * (state[0][0] % 2)

    for problem in solvers.parse(f"{line} count=12"):
        result = solvers.solve(problem, heuristic=patchy, rules="reopen=no")
        assert result._run.lower_bound <= solvers.solve(problem).cost == solvers.solve(problem, heuristic=patchy).cost
        assert solvers.solve(problem, heuristic=lambda *_: 0, rules="reopen=no").optimal


def test_tree_search_that_runs_away_ends_at_its_budget():
    walled_off = solvers.make_maze(["S........#."] + [".........#."] * 7 + [".........#E"])
    result = solvers.solve(walled_off, "bfs", rules="repeats=path")
    assert (result.status, result.generated, result.optimal) == ("limit", 2_000_000, None)


def test_rules_give_a_folder_of_their_own_and_a_lines_rules_win():
    lines = "123405678\n123405678 rules=cs50\n123405678 order=ulrd ties=newest\ngraph random order=name"
    entries = read(lines, shared={"order": "DRLU", "ties": "name"})
    assert [entry.problem.search_rules.name.split() for entry in entries[1:]] == [
        ["rules=cs50"],
        [],
        ["order=name", "ties=name"],
    ]
    folders = [entry.problem.directory for entry in entries[:3]]
    assert len(set(folders)) == 3 and all(folder.startswith(problem_of("123405678").directory) for folder in folders)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("123405678 order=UDL", "Name each of U, L, R and D once"),
        ("123405678 order=name", "Name each of U, L, R and D once"),
        ("graph random order=UDLR", "Choose from listed, name"),
        ("maze random ties=random", "Choose from newest, oldest"),
        ("maze random rules=cs999", "Choose from cs188, cs50"),
        ("hunt rules=cs50", "no option 'rules'"),
    ],
)
def test_a_bad_rule_is_refused(line, cause):
    assert cause in rejection_of(line)


def test_python_refuses_what_is_no_rule():
    with pytest.raises(InputError, match="no option 'wall'"):
        solvers.solve(solvers.make_puzzle("123456708"), rules="wall=1")


def test_a_page_states_its_rules_and_the_trace_can_be_lengthened(site):
    line, options = "maze random size=14x14 generator=scatter moves=8 seed=2 rules=cs188", ("--algorithms", "bfs,jps")
    site.run(line, *options)
    folder = site.rows()[0]["directory"]
    page, (before, _) = site.page(f"{folder}/index.html"), site.results(folder)["runs"]
    assert "in the order U, D, R, L, UL" in page and "Ties go to the state added first." in page
    assert "Jump point search cannot follow" in page and "BFS cannot" not in page
    assert before["expanded"] > 100 and len(before["expansions"]) == 20

    site.run(line, *options, "--trace", "all")
    after = site.results(folder)["runs"][0]
    assert after["seconds"] == before["seconds"] and after["expansions"][:20] == before["expansions"]
    assert (len(after["expansions"]), after["expansions"][-1]) == (after["expanded"] + 1, [13, 13])
    assert "past the limit of 10,000" in site.run(line, "--trace", "10001", status=2)
