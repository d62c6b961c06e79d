"""Times one peer's A* on one of spaces.py, in the peers' own environment. Prints the best time and the cost.

python implicit_peers.py PEER SPACE REPEATS
"""

import json
import sys
import timeit

from spaces import SPACES


def graphfinder(space):
    import graphfinder

    def successors(state):
        return [(after, cost) for _, after, cost in space.successors(state)]

    def h(state, _):
        return space.heuristic(state)

    return lambda: graphfinder.search_implicit(successors, space.start, space.goal, "astar", h, record=False).cost


class ByActions:
    """An action is the state that it leads to, so that no successor is made twice."""

    def actions(self, state):
        return [after for _, after, _ in self.space.successors(state)]

    def result(self, state, action):
        return action


def aima3(space):
    from aima3 import search

    problem = type("Problem", (ByActions, search.Problem), {"space": space})(space.start, space.goal)
    return lambda: search.astar_search(problem, lambda node: space.heuristic(node.state)).path_cost


def simpleai(space):
    from simpleai import search

    parts = {"space": space, "is_goal": staticmethod(space.is_goal), "heuristic": staticmethod(space.heuristic)}
    problem = type("Problem", (ByActions, search.SearchProblem), parts)(space.start)
    return lambda: search.astar(problem, graph_search=True).cost


if __name__ == "__main__":
    solve, costs = globals()[sys.argv[1]](SPACES[sys.argv[2]]), []
    seconds = min(timeit.repeat(lambda: costs.append(solve()), "gc.enable()", number=1, repeat=int(sys.argv[3])))
    print(json.dumps([seconds, costs[0]]))
