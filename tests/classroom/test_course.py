"""A course's own assignment, through an adapter. The Pacman project here is a small look-alike."""

import json
import shutil

import pytest

import solvers
from tests.support import PROJECT, posix_only

QUICK = ("--algorithms", "none", "--pictures", "none")
LOOK_ALIKE = {
    "testParser.py": """import json
class TestParser:
    def __init__(self, file): self.file = file
    def parse(self): return json.load(open(self.file))""",
    "layout.py": "Layout = list",
    "pacman.py": """class GameState:
    def initialize(self, rows, ghosts):
        cells = {(x, y): symbol for y, row in enumerate(rows[::-1]) for x, symbol in enumerate(row)}
        self.start = next(cell for cell in cells if cells[cell] == "P")
        self.dots = [cell for cell in cells if cells[cell] == "."]
        self.open = [cell for cell in cells if cells[cell] != "%"]""",
}
GRAPH = {"graph": "start_state: A\ngoal_states: G\nA 0 G 9\nA 1 B 1\nB 0 G 1", "heuristic": "A 2\nB 1\nG 0"}
ROOM = {"layout": "%%%%%%%\n%.  P %\n%    .%\n%%%%%%%"}
SEARCH = """from zoo import bfs_marking_on_push, closed_set, dfs_on_a_stack, ucs_closed
from zoo import astar_oldest_first as aStarSearch, {bfs} as breadthFirstSearch
depthFirstSearch, uniformCostSearch = dfs_on_a_stack, ucs_closed"""
AGENTS = """import types, search
MOVES = dict(North=(0, 1), South=(0, -1), East=(1, 0), West=(-1, 0))
class CornersProblem:
    def __init__(self, game): self.game = game
    def getStartState(self): return self.game.start, ()
    def isGoalState(self, state): return len(state[1]) == len(self.game.dots) - {spared}
    def expand(self, state):
        cells = [(name, (state[0][0] + x, state[0][1] + y)) for name, (x, y) in MOVES.items()]
        cells = [(name, cell) for name, cell in cells if cell in self.game.open]
        return [([cell, {{*state[1], cell}} & {{*self.game.dots}}], name, 1) for name, cell in cells]
FoodSearchProblem = CornersProblem
def farthest(state, problem):
    (x, y), left = state[0], [dot for dot in problem.game.dots if dot not in state[1]]
    return max([abs(x - a) + abs(y - b) for a, b in left], default=0)
cornersHeuristic, foodHeuristic = farthest, lambda state, problem: {weight} * farthest(state, problem)
class ClosestDotSearchAgent:
    def findPathToClosestDot(self, game): return {path}"""
LINES = """problem tests folder=q like=dfs part=q1 points=3
problem tests folder=q like=bfs part=q2 points=3
problem tests folder=q like=astar part=q4 points=3
problem corners test=q/room expect=7 name=q5 points=3
problem corners_heuristic test=q/room expect=7 name=q6 points=3 most-expanded=100/30/5 shares=count:1
problem food_heuristic test=q/room expect=7 name=q7 points=2 most-expanded=100
problem tests folder=dots call=closest_dot part=q8 points=3 shares=path:1,optimal:1"""


@posix_only
def test_the_adapter_for_berkeleys_project_marks_searches_problems_and_heuristics(site):
    for name, text in LOOK_ALIKE.items():
        site.write(f"course/{name}", text)
    for name, test in (("q/graph", GRAPH), ("q/room", ROOM), ("dots/room", ROOM)):
        site.write(f"course/test_cases/{name}.test", json.dumps(test))
    shutil.copy(PROJECT / "inputs/berkeley/adapter.py", site.folder / "course")
    students = {
        "ann/project/": ("bfs_marking_on_push", 0, 1, ["East", "South"]),
        "bo/": ("bfs_testing_early", 0, 9, ["West"] * 3),
        "cy/": ("bfs_marking_on_push", 1, 0, "1 +"),
    }
    for folder, (bfs, spared, weight, path) in students.items():
        site.write(f"subs/{folder}Search.py", SEARCH.format(bfs=bfs))
        site.write(f"subs/{folder}searchAgents.py", AGENTS.format(spared=spared, weight=weight, path=path))
        site.write(f"subs/{folder}layout.py", "raise SystemExit")
        shutil.copy(PROJECT / "tests/classroom/zoo.py", site.folder / "subs" / folder)
    names = "tests", "corners", "corners_heuristic", "food_heuristic"
    options = (
        "--course",
        "course",
        "--function",
        "adapter.py:{call}",
        *(f"--problem=adapter.py:{name}" for name in names),
    )
    options += "--with", "rules=cs188", "--require", "consistent", "--jobs", 2, *QUICK
    printed = site.run(LINES, "--submissions", "subs", *options, status=1)
    assert {row["who"]: row["score"] for row in site.rows("grades.csv")} == {"ann": "19", "bo": "11", "cy": "9"}, (
        printed
    )
    assert "replaced students' own: layout.py (3 students)" in printed
    assert "is not admissible" in site.page("feedback/bo.html") and "SyntaxError" in site.page("feedback/cy.html")
    site.write("subs/cy/searchAgents.py", AGENTS.format(spared=1, weight=0, path=[]))
    site.run(LINES, "--submissions", "subs/cy", "--gradescope", "r.json", *options, "--out", "one", status=1)
    tests = {test["name"]: test for test in json.loads((site.folder / "r.json").read_text())["tests"]}
    assert [test["score"] for test in tests.values()] == [3, 3, 3, 0, 0, 0, 0]
    assert "expected 7, but the optimum is 2" in tests["q5"]["output"]


@posix_only
def test_an_adapter_serves_a_star_too_and_a_students_problem_needs_its_optimum(site):
    site.write("course/run.py", "import mine\nprint(mine.move())")
    site.write("course/moves.py", "RIGHT = 'R'")
    site.write("subs/ann/mine.py", "import moves\ndef move(): return moves.RIGHT")
    for options in (("--submissions", "subs", "--solver", "python3 run.py"), ("--solver", "python3 run.py subs/*/")):
        assert "ann: 1 of 1 passed" in site.run("1203", "--course", "course", *options, *QUICK)
    assert "needs the right optimum" in site.run("", "--submissions", "subs", "--problem", "mine.py:move", status=2)


class Errands:
    """Its successors share the lists of the state that they were made from, and change them."""

    start = {"at": 0, "done": [], "left": {1, 2}}  # noqa: RUF012

    def is_goal(self, state):
        return not state["left"]

    def successors(self, state):
        for place in (1, 2):
            state["done"][:] = [place]
            yield f"to {place}", state | {"at": place, "left": state["left"] - {place}}, place

    def heuristic(self, state):
        return sum(state["left"])


def test_a_state_may_hold_lists_sets_and_dicts():
    result = solvers.solve(Errands())
    assert (result.cost, result.optimal, result.path[0]) == (3, True, {"at": 0, "done": [], "left": {1, 2}})
    assert result.path[1]["done"] == [result.path[1]["at"]] and solvers.audit(Errands(), Errands().heuristic).consistent


def test_berkeleys_other_spelling_in_a_problem_and_in_a_search():
    class Steps:
        def getStartState(self):
            return 0

        def isGoalState(self, state):
            return state == 4

        def getActions(self, state):
            return ["one", "three"][: 2 * (state < 4)]

        def getNextState(self, state, action):
            return state + (1 if action == "one" else 3)

        def getActionCost(self, state, action, after):
            return 2

    def search(problem):
        paths = {problem.getStartState(): []}
        for state in (states := list(paths)):
            if problem.isGoalState(state):
                return paths[state] if problem.getCostOfActionSequence(paths[state]) == 4 else None
            for child, action, _ in problem.expand(state):
                if child not in paths:
                    paths[child] = [*paths[state], action]
                    states.append(child)
        return None

    assert solvers.solve(Steps(), "ucs").cost == 4 and solvers.check(search, Steps(), "bfs").passed


@pytest.mark.parametrize(("most", "status"), [(6, 0), ("9/5", 1)])
def test_with_no_submission_most_expanded_checks_the_problems_own_heuristic(site, most, status):
    printed = site.run(
        f"283164705 123804765 most-expanded={most}", "--algorithms", "bfs", "--pictures", "none", status=status
    )
    assert ("expands 6 states, more than the 5 allowed" in printed) == bool(status)


@posix_only
def test_an_adapter_that_hides_the_costs_of_an_even_maze_gets_no_probe_with_costs(site):
    adapter = """import mine
def search(problem):
    assert problem.text.startswith("maze")
    ask = problem.successors
    problem.successors = lambda cell: [(move, after, 1) for move, after, _ in ask(cell)]
    return mine.astar(problem, problem.heuristic)"""
    site.write("course/adapter.py", adapter)
    site.write("subs/ann/mine.py", (PROJECT / "inputs/solvers/search.py").read_text("utf-8"))
    options = "--course", "course", "--submissions", "subs", "--function", "adapter.py:search", *QUICK
    assert "Score: 1 of 1" in site.run("maze random size=7x7 like=astar", *options)
    assert "g counts the moves" in site.run("maze random size=7x7 generator=terrain like=astar", *options, status=1)
