import itertools
import random

import networkx as nx
import pytest

import solvers
from solvers.kinds.table import solver_for
from solvers.search.settings import Settings
from tests.support import PUBLIC_DATA, needs_public_data, problem_of


def expansions(graph, name):
    solver = solver_for(graph, Settings())
    trace = solver.record(solver.run(name))["trace"]
    return [trace["nodes"][step["node"]]["state"] for step in trace["steps"]]


@pytest.mark.parametrize("shape", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
def test_costs_and_claims_agree_with_networkx(shape):
    chance = random.Random(shape.__name__)
    for _ in range(40):
        graph = nx.empty_graph(12, shape)
        costs = chance.choice([[1], [0, 1, 7], [0.1, 0.2, 0.3], [1, 10**9], [chance.random() for _ in range(9)]])
        for _ in range(chance.randint(8, 30)):
            graph.add_edge(chance.randrange(12), chance.randrange(12), weight=chance.choice(costs))
        distances, is_admissible = nx.shortest_path_length(graph, target=11, weight="weight"), chance.random() < 0.7
        h = {node: distance * chance.random() * (1 if is_admissible else 4) for node, distance in distances.items()}
        problem = solvers.make_graph(graph, 0, 11, h=h)
        for name in solvers.compare(problem)["algorithm"]:
            result = solvers.solve(problem, name)
            assert (result.status == "solved") == (0 in distances)
            if result.status != "solved":
                continue
            path = list(map(int, result.path))
            assert (path[0], path[-1]) == (0, 11)
            assert result.cost == pytest.approx(nx.path_weight(graph, path, "weight"), rel=1e-12)
            if result.optimal or name == "dijkstra" or (is_admissible and name in ("astar-given", "ida-given")):
                assert result.optimal and result.cost == pytest.approx(distances[0], rel=1e-12)
            if name in ("bfs", "bidirectional-bfs", "iddfs"):
                assert result.steps == nx.shortest_path_length(graph, 0, 11)


@needs_public_data
def test_romania():
    (romania,) = solvers.read(PUBLIC_DATA / "graphs" / "romania.txt")
    assert expansions(romania, "astar-given") == ["Arad", "Sibiu", "Rimnicu", "Fagaras", "Pitesti", "Bucharest"]
    assert solvers.compare(romania, "greedy,astar")["cost"].tolist() == [450, 418]


def test_astar_reopens_and_the_audit_names_the_edge_and_the_node():
    edges = {"S": {"A": 1, "B": 1}, "A": {"C": 1}, "B": {"C": 2}, "C": {"G": 3}}
    graph = solvers.make_graph(edges, "S", "G", h={"S": 2, "A": 4, "B": 1, "C": 1})
    assert expansions(graph, "astar-given") == list("SBCACG") and solvers.solve(graph).optimal
    (fault,) = solver_for(graph, Settings()).audit(("given",))["given"]["counterexamples"].values()
    assert (fault["state"], fault["next"], fault["step"]) == ("A", "C", 1)

    too_high = solvers.make_graph(edges, "S", "G", h={"A": 9})
    fault = solver_for(too_high, Settings()).audit(("given",))["given"]["counterexamples"]["admissible"]
    assert (fault["state"], fault["distance"], fault["moves"]) == ("A", 4, "A → C → G")
    assert (solvers.solve(too_high).cost, solvers.solve(too_high).optimal) == (6, None)


def test_a_heuristic_that_is_barely_too_high_proves_nothing():
    graph = solvers.make_graph({"S": {"A": 1, "G": 10**10 + 2}, "A": {"G": 10**10}}, "S", "G", h={"A": 10**10 + 2})
    assert (solvers.solve(graph).cost, solvers.solve(graph).optimal) == (10**10 + 2, None)


def test_decimal_costs_tie_as_on_paper():
    graph = problem_of("graph start S; goal G; S -> A 0.1; A -> B 0.2; S -> C 0.3; B -> G 0.4 ties=name")
    assert expansions(graph, "dijkstra") == list("SABCG") and solvers.solve(graph).cost == 0.7


@pytest.mark.parametrize("size", [4, 5, 8, 26, 100])
def test_a_random_graph_makes_an_exam_question(size):
    for graph in solvers.parse(f"graph random size={size} count=5"):
        network, costs = graph.network, solvers.compare(graph, "bfs,astar")["cost"].tolist()
        assert len(network.names) == size and set(network.costs) <= set(range(1, 10)) and costs[0] > costs[1]
        assert solver_for(graph, Settings()).audit(("given",))["given"]["counterexamples"] == {}
        lines = [
            (complex(*network.places[a]), complex(*network.places[b])) for a, b in zip(network.tails, network.heads)
        ]
        assert not any(
            straddles(one, other) and straddles(other, one) for one, other in itertools.combinations(lines, 2)
        )


def straddles(line, other):
    left, right = (((end - line[0]) * (line[1] - line[0]).conjugate()).imag for end in other)
    return left * right < 0


def test_dear_edges_under_a_perfect_heuristic_keep_their_cost():
    edges = {"S": {"A": 3e9, "B": 3e9}, "A": {"G": 3e9 + 1}, "B": {"G": 3e9}}
    graph = solvers.make_graph(edges, "S", "G", h={"S": 6e9, "A": 3e9, "B": 3e9})
    assert (solvers.solve(graph).cost, solvers.solve(graph).optimal) == (6e9, True)
