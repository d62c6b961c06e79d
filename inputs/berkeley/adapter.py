"""Marks Berkeley's Pacman search project. Put it in your copy of that project: see docs/guides/berkeley.md.

The student's two files are imported only where they are needed, so a fault in one costs only its own questions.
"""

from pathlib import Path

import testParser

TESTS = Path(__file__).parent / "test_cases"
MOVES = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}


def read(file):
    return testParser.TestParser(str(file)).parse()


def rows_of(test):
    return [row.strip() for row in test["layout"].strip().splitlines()]


def game_state(rows):
    import layout
    import pacman

    state = pacman.GameState()
    state.initialize(layout.Layout(rows), 0)
    return state


# Questions 1 to 4, and 8: the course's problems, which the student's functions search.


class Graph:
    def __init__(self, test):
        start, goals, *edges = (line.split() for line in test["graph"].strip().splitlines())
        self.start, self.goals, self.edges = start[1], goals[1:], edges
        if "heuristic" in test:
            estimates = dict(map(str.split, test["heuristic"].strip().splitlines()))
            self.heuristic = lambda state: float(estimates[state])

    def is_goal(self, state):
        return state in self.goals

    def successors(self, state):
        for tail, action, head, *cost in self.edges:
            if tail == state:
                yield action, head, float(cost[0]) if cost else 1


class Maze:
    """Pacman must reach a dot. A state is (x, y), counted from the lower left."""

    def __init__(self, test):
        self.rows = rows_of(test)
        cells = {(x, y): symbol for y, row in enumerate(reversed(self.rows)) for x, symbol in enumerate(row)}
        self.open = {cell for cell in cells if cells[cell] != "%"}
        self.dots = frozenset(cell for cell in cells if cells[cell] == ".")
        self.start = next(cell for cell in cells if cells[cell] == "P")
        self.cost = eval(test.get("costFn", "lambda cell: 1"))
        if "heuristic" in test:
            self.heuristic = lambda cell: min(abs(cell[0] - x) + abs(cell[1] - y) for x, y in self.dots)

    def is_goal(self, state):
        return state in self.dots

    def successors(self, state):
        for action, (right, up) in MOVES.items():
            if (cell := (state[0] + right, state[1] + up)) in self.open:
                yield action, cell, self.cost(cell)


class Meal:
    """Pacman must eat every dot. A state is his cell, and the dots that are left."""

    def __init__(self, test):
        self.maze = Maze(test)
        self.start = self.maze.start, tuple(sorted(self.maze.dots))

    def is_goal(self, state):
        return not state[1]

    def successors(self, state):
        for action, cell, cost in self.maze.successors(state[0]):
            yield action, (cell, tuple(dot for dot in state[1] if dot != cell)), cost


def tests(folder):
    found = [read(file) for file in sorted((TESTS / folder).glob("*.test"))]
    return [Graph(one) if "graph" in one else Meal(one) if "searchProblemClass" in one else Maze(one) for one in found]


def dfs(problem):
    import search

    return search.depthFirstSearch(problem)


def bfs(problem):
    import search

    return search.breadthFirstSearch(problem)


def ucs(problem):
    import search

    return search.uniformCostSearch(problem)


def astar(problem, heuristic):
    import search

    return search.aStarSearch(problem, heuristic)


def closest_dot(problem):
    import searchAgents

    return searchAgents.ClosestDotSearchAgent().findPathToClosestDot(game_state(problem.rows))


# Questions 5 to 7: the student's problems and heuristics.


def students_problem(name, test, heuristic=None):
    import searchAgents

    problem = getattr(searchAgents, name)(game_state(rows_of(read(TESTS / f"{test}.test"))))
    if heuristic:
        theirs, start = getattr(searchAgents, heuristic), problem.getStartState()
        if not problem.isGoalState(start) and not theirs(start, problem):
            problem.heuristic = trivial
        else:
            problem.heuristic = lambda state: theirs(state, problem)
    return problem


def trivial(state):
    raise ValueError("the heuristic is 0 at the start, and the course asks for more")


def corners(test):
    return students_problem("CornersProblem", test)


def corners_heuristic(test):
    return students_problem("CornersProblem", test, "cornersHeuristic")


def food_heuristic(test):
    return students_problem("FoodSearchProblem", test, "foodHeuristic")
