"""Problems of a chosen difficulty, against the naive reference."""

import collections
import functools
import re

import networkx as nx
import numpy as np
import pytest

from tests import reference
from tests.support import read, rejection_of


def problems(line):
    made = [entry.problem for entry in read(line)]
    assert len({problem.identity.content for problem in made}) == len(made) == int(re.search(r"count=(\d+)", line)[1])
    return made


def test_a_seeded_line_under_cs188_gives_the_boards_that_it_always_gave():
    line = "puzzle random cost=14 expanded=40..60 count=20"
    first_rules = "order=UDRL ties=oldest dfs=last count-goal=no"
    boards = [[puzzle.start for puzzle in problems(f"{line} {rules}")] for rules in ("rules=cs188", first_rules)]
    assert boards[0] == boards[1]


def board_search(puzzle):
    slides = functools.partial(reference.slides, columns=puzzle.columns)
    h = functools.partial(reference.manhattan, goal=puzzle.goal, columns=puzzle.columns)
    return reference.graph_search("astar", puzzle.start, {puzzle.goal}, slides, h)


def optimum_of(problem):
    if problem.kind == "puzzle":
        return len(board_search(problem).moves.split())
    if problem.kind == "graph":
        network, graph = problem.network, nx.DiGraph()
        graph.add_weighted_edges_from(zip(network.tails, network.heads, network.costs))
        return nx.dijkstra_path_length(graph, network.numbers["S"], network.numbers["G"])
    costs = problem.terrain.open if problem.terrain.costs is None else problem.terrain.costs
    ground = reference.Ground(np.array(costs, float).tolist(), problem.diagonal)
    return reference.cheapest_costs(problem.start, ground.steps)[problem.goals[0]]


@pytest.mark.parametrize(
    ("line", "least", "most"),
    [
        ("puzzle random cost=6 count=39", 6, 6),
        ("puzzle random size=2x4 cost=10..12 count=20 goal=snail", 10, 12),
        ("puzzle random size=4x4 cost=11 count=10", 11, 11),
        ("puzzle random size=3x5 cost=19..21 count=6", 19, 21),
        ("puzzle random size=7x7 cost=16 count=3", 16, 16),
        ("maze random size=15x15 cost=40..50 count=10", 40, 50),
        ("maze random size=8x8 generator=scatter moves=8 cost=11.5.. count=10", 11.45, 99),
        ("maze random size=6x6 generator=terrain cost=30 count=3", 30, 30),
        ("graph random cost=15 count=5", 15, 15),
    ],
)
def test_each_has_the_optimum_that_was_asked_for(line, least, most):
    assert all(least <= optimum_of(problem) <= most for problem in problems(line))


def test_the_work_by_hand_is_bounded():
    for puzzle in problems("puzzle random expanded=8..15 count=20") + problems(
        "puzzle random cost=12 expanded=14 count=5"
    ):
        assert 8 <= len(board_search(puzzle).order) <= 15


def test_listed_boards_are_drawn_uniformly_and_a_seed_always_gives_the_same():
    drawn = collections.Counter(
        problems(f"puzzle random size=2x3 cost=4 count=1 seed={seed}")[0].start for seed in range(600)
    )
    distances = reference.board_distances((1, 2, 3, 4, 5, 0), 3)
    assert set(drawn) == {board for board, distance in distances.items() if distance == 4}
    assert all(abs(count - 600 / len(drawn)) < 35 for count in drawn.values())
    assert problems("puzzle random cost=12 count=31")[:30] == problems("puzzle random cost=12 count=30")
    assert problems("puzzle random cost=12 count=1")[0].directory == "123867045123456780"


@pytest.mark.parametrize(
    "line", ["puzzle random cost=14", "puzzle random moves=6", "maze random size=11x11 cost=20..30", "graph random"]
)
def test_a_new_name_changes_nobody_elses_problem(site, line):
    def of(*names):
        return {
            entry.owner: entry.problem.identity
            for entry in read(f"{line} names={site.write('r.txt', chr(10).join(names))}")
        }

    names = [f"Student {number}" for number in range(12)]
    before = of(*names)
    assert len(set(before.values())) == 12 and before.items() < of(*names, "Zed").items()
    assert before[names[0]] == of(names[0])[names[0]]
    if "moves" not in line:  # where there are many to draw from
        assert before.items() < of("Abe", *reversed(names)).items()


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Ng\nBo Li",
        "\ufeffName\r\n\r\n Zoë  Ng \r\n# away\r\nBo Li\r\n",
        "id;Student;mail\n1;Zoe\u0308 Ng;z@x\n2;Bo Li;b@x",
        'Class 3\nLast name,First name\nNg,Zoë\n"Li",Bo',
    ],
)
def test_a_roster_as_people_keep_it(site, text):
    assert [entry.title for entry in read(f"puzzle random names={site.write('r.csv', text)}")] == ["Zoë Ng", "Bo Li"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("puzzle random cost=3 count=30", "only 8 problems with cost=3, not 30"),
        ("puzzle random cost=40 count=2", "no problems with cost=40"),
        ("puzzle random cost=9 expanded=20..21 count=40", "there are only"),
        ("puzzle random cost=20 expanded=8..15 count=1", "A* expands each board on its path"),
        ("maze random size=7x7 cost=9 count=2", "found 0 of 2"),
    ],
)
def test_where_there_are_too_few_the_range_that_is_named_has_enough(line, said):
    message = rejection_of(line)
    option, span = re.findall(r"(cost|expanded)=([\d.]*\d)", message)[-1]
    assert said in message and problems(re.sub(rf"{option}=\S+", f"{option}={span}", line))


def test_what_cannot_be_meant_is_refused(site):
    twice = site.write("twice.txt", "Bo\nAl\nbo")
    causes = {
        f"names={twice}": "lines 1 and 3",
        "names=gone.txt": "cannot read",
        "cost=5 moves=5": "Keep one",
        "cost=9..3": "backwards",
    }
    for options, cause in causes.items():
        assert cause in rejection_of(f"puzzle random {options}")
