"""What Python and a notebook get besides the answer."""

import networkx as nx
import pytest

import solvers
from tests.kinds.custom.test_solving import example, line, onwards

MAZE = solvers.make_maze("S.#\n..E")


def test_a_repr_is_short_and_says_the_answer():
    assert repr(MAZE) == "<Maze 2×3, from 0,0 to 1,2>"
    assert repr(solvers.solve(MAZE)) == "<Result astar-manhattan: solved in 3 moves, optimal; 4 expanded>"
    large = solvers.parse("puzzle random size=30x30\ngraph random size=100")
    assert all(len(repr(problem)) < 140 for problem in large)
    assert "Stopped at the budget of 5 generated nodes" in repr(solvers.solve(large[0], max_nodes=5))


def test_problems_and_results_draw_themselves():
    problems = solvers.parse("283164705 123804765\ngraph random\nmaze random size=601x601")
    problems += [MAZE, example("hanoi.py", "Hanoi")(), example("jugs.py", "Jugs")(), example("blocks.py", "RushHour")()]
    for problem in problems:
        result = solvers.solve(problem)
        assert all('<img src="data:image/' in shown._repr_html_() for shown in (result, result.problem))
    endless = solvers.make_problem("<b>", lambda state: [("<i>", state + "!", 1)], lambda state: "!" * 200 in state)
    html = solvers.solve(endless)._repr_html_() + endless._repr_html_()
    assert "&lt;i&gt; → &lt;i&gt;" in html and "from &lt;b&gt;" in html


def test_dir_lists_the_interface():
    assert dir(solvers) == sorted(solvers.__all__) and all(callable(getattr(solvers, name)) for name in dir(solvers))


def test_between_asks_again_on_the_same_map():
    assert solvers.solve(MAZE.between((1, 2), (0, 1))).path == [(1, 2), (1, 1), (0, 1)]
    assert solvers.solve(MAZE.between([0, 0], [(1, 2), (1, 0)])).cost == 1
    for ends, cause in ((((0, 2), (0, 0)), "is a wall"), (((0, 0), (9, 9)), "outside"), ((3, (0, 0)), "row, column")):
        with pytest.raises(solvers.InputError, match=cause):
            MAZE.between(*ends)


def test_a_graph_keeps_nodes_that_are_tuples():
    graph = solvers.make_graph(nx.grid_2d_graph(2, 3), (0, 0), (0, 2))
    result = solvers.solve(graph, heuristic=lambda node, goal: abs(node[1] - goal[1]))
    assert result.path == [(0, 0), (0, 1), (0, 2)] == [(0, 0), *result.moves] == list(result.trace["state"])


def test_a_trace_has_a_row_for_each_expansion():
    result = solvers.solve(solvers.make_puzzle("528417360"), "astar-misplaced")
    trace = result.trace
    assert len(trace) == result.expanded > 1000 and trace["f"].is_monotonic_increasing
    assert trace["state"].iloc[-1] == result.path[-1] and trace["successors"].map(len).sum() == result.generated
    assert solvers.solve(solvers.make_puzzle("213456780")).trace.empty


def test_report_writes_the_site(site):
    problems = [MAZE, line(onwards), line(onwards, goal=7), example("missionaries.py", "Missionaries")()]
    assert solvers.report(problems, site.out, "bfs,ucs,astar", max_nodes=999) == site.out / "index.html"
    assert [row["cost"] for row in site.rows() if row["algorithm"] == "dijkstra"] == ["3", "5", "7", "11"]
    solvers.report(line(onwards, goal=2), site.out, "ucs", max_nodes=999)
    assert [run["cost"] for run in site.results(site.rows()[0]["directory"])["runs"]] == [2]
    solvers.report(MAZE, site.out, "astar", heuristic=lambda cell, goal: 0)
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        solvers.report(line(lambda state: 1 / 0), site.out)
