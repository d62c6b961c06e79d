"""Answers against the naive reference."""

import functools
import io
import itertools
import random
import sys

import networkx as nx
import numpy as np
import openpyxl
import pytest

from solvers import make_graph, make_maze, make_puzzle, solve
from solvers.batch.submissions import Attempt, ask
from solvers.classroom.evidence import problem_in
from solvers.classroom.questions import numbered
from solvers.classroom.reading.answers import Answers
from solvers.classroom.reading.roster import roster_of
from solvers.formats.rosters import read_roster
from solvers.judge.programs import Program
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.judge.shrink import MOST_RUNS, shrink
from solvers.kinds.puzzle.model import random_puzzle
from solvers.kinds.table import checker_of, search_named, solver_for
from solvers.runtime import notices
from solvers.runtime.errors import InputError
from solvers.runtime.limits import Allowance
from solvers.search.settings import Settings
from tests import reference
from tests.judge.submissions import EXAMPLE
from tests.support import PROJECT, problem_of, read

BOARD = make_puzzle("283164705", "123804765")
HOOK = make_maze("S.#..\n#.#..\n#...E")
CORNER = make_maze("S#.\n...\n..E", moves=8)
HILL = make_maze([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2), costs=True)
TOWNS = make_graph({"S": {"Old Town": 1, "G": 5}, "Old Town": {"G": 1}, "G": {"B": 1}, "B": {"S": 1}}, "S", "G")
FENCED = problem_of("+--+--+--+\n|S |     |\n+  +  +  +\n|     |G |\n+--+--+--+")
POND = problem_of("type octile\nheight 3\nwidth 3\nmap\n.W.\n.W.\n...", shared={"start": "0,0", "goal": "0,2"})


def referee_of(problem):
    return Referee(checker_of(problem), solver_for, Settings())


def judge(problem, answer):
    return referee_of(problem).judge(Reply("ann", "answer", answer))


@pytest.mark.parametrize(
    ("problem", "answers"),
    [
        (
            BOARD,
            [
                "UULDR",
                "u u l d r",
                "['Up', 'Up', 'Left', 'Down', 'Right']",
                "NNWSE",
                "U->U->L->D->R",
                "↑↑←↓→",
                "U→U→L→D→R",
                "up → up→left ⇒ down→ right",
                "UU LD R.",
            ],
        ),
        (CORNER, ["D DR R", "S,SE,E", "down, down-right, right", "D RD R"]),
        (make_maze("S#\n.E"), ["DR", "D R"]),
        (
            TOWNS,
            [
                "S Old_Town G",
                "S -> Old Town -> G",
                "s, old town, g",
                "['S', 'Old Town', 'G']",
                "S Old Town G",
                'S "Old Town" G',
            ],
        ),
        (make_graph({"S": {"A": 1}, "A": {"G": 1}}, "S", "G"), ["SAG", "S-A-G"]),
        (make_puzzle("1230"), [""]),
    ],
)
def test_an_answer_as_people_write_it(problem, answers):
    assert [judge(problem, answer).optimal for answer in answers] == [True] * len(answers)


@pytest.mark.parametrize(
    ("problem", "answer", "fault", "words"),
    [
        (BOARD, "UUU", "illegal", "Move 3 is illegal: U from 2 0 3/1 8 4/7 6 5 takes the blank over the top edge."),
        (BOARD, "UUL", "short", "reached in 2 moves"),
        (BOARD, "", "short", "after 0 moves"),
        (BOARD, "DDRUL", "illegal", "the tile's"),
        (BOARD, "LURDD", "illegal", "backwards"),
        (BOARD, "LLURD", "illegal", "Rows are taken for columns"),
        (BOARD, "6 8 2 1 8", "unreadable", "not tiles"),
        (BOARD, "U ↑ U ↑ L ←", "unreadable", "both letters and arrows"),
        (BOARD, "end", "unreadable", "is no move"),
        (BOARD, "no solution", "solvable", "in 5 moves"),
        (make_puzzle("2130"), "U", "short", "The problem is unsolvable"),
        (HOOK, "RR", "illegal", "into the wall at 0,2"),
        (HOOK, "DRRDDD", "illegal", "Rows are taken for columns"),
        (HOOK, "DR DR R R", "illegal", "moves diagonally"),
        (CORNER, "DR DR", "illegal", "It cuts corners"),
        (FENCED, "RRD", "illegal", "block of allowed moves"),
        (POND, "RR", "illegal", "enters the water"),
        (HILL, "RR", "longer", "6 more than the optimum of 4. Move 1, R from 0,0, is the first"),
        (HILL, "RR", "longer", "Costs are ignored"),
        (TOWNS, "S G", "longer", "going to Old Town keeps to one. Costs are ignored"),
        (TOWNS, "S B G", "illegal", "One-way edges"),
        (TOWNS, "Old_Town G", "illegal", "The start is left out"),
        (TOWNS, "G Old_Town S", "illegal", "backwards"),
        (TOWNS, "S X G", "unreadable", "'X' is no node"),
    ],
)
def test_what_is_said_of_a_fault(problem, answer, fault, words):
    run = judge(problem, answer)
    assert (run.judgement["fault"], run.status) == (fault, "solved" if fault == "longer" else "wrong")
    assert words in run.message


@pytest.mark.parametrize("seed", range(20))
def test_the_first_move_off_every_shortest_path_on_a_board(seed):
    chance, goal = random.Random(seed), (1, 2, 3, 4, 5, 0)
    distances, slides = reference.board_distances(goal, 3), functools.partial(reference.slides, columns=3)
    puzzle = random_puzzle(2, 3, goal, seed)
    board, moves, first_slip = puzzle.start, [], None
    while board != goal:
        options = [(move, after) for move, after, *_ in slides(board)]
        move, after = (
            chance.choice(options) if chance.random() < 0.2 else min(options, key=lambda one: distances[one[1]])
        )
        moves.append(move)
        first_slip = first_slip or (len(moves) if distances[after] > distances[board] else None)
        board = after
    run = judge(puzzle, " ".join(moves))
    assert (run.cost, run.optimal, run.judgement.get("step")) == (len(moves), not first_slip, first_slip)


@pytest.mark.parametrize("seed", range(20))
def test_every_short_walk_on_a_graph_against_networkx(seed):
    chance, graph = random.Random(seed), nx.gnp_random_graph(5, 0.6, seed, directed=True)
    graph.add_edges_from([(0, 1), (1, 4)])
    nx.set_edge_attributes(graph, {edge: chance.randint(0, 3) / 10 for edge in graph.edges}, "weight")
    to_go, referee = nx.shortest_path_length(graph, target=4, weight="weight"), referee_of(make_graph(graph, 0, 4))
    for inner in itertools.product(list(graph), repeat=2):
        path = [0, *inner, 4]
        run, edges = referee.judge(Reply("ann", "answer", " ".join(map(str, path)))), list(itertools.pairwise(path))
        if nx.is_path(graph, path):
            totals = [round(nx.path_weight(graph, path[: n + 1], "weight") + to_go[path[n]], 6) for n in (1, 2, 3)]
            faults = [total > round(to_go[0], 6) for total in totals]
        else:
            faults = [not graph.has_edge(*edge) for edge in edges]
        assert run.judgement.get("step") == (faults.index(True) + 1 if any(faults) else None)
        assert (run.status == "solved") == nx.is_path(graph, path)


def test_the_example_solver_reads_every_form_of_question():
    program = Program("x", (sys.executable, "-S", str(PROJECT / "inputs" / "solvers" / "solve.py")))
    fractions = make_maze(np.random.RandomState(0).rand(5, 6) + 1e-6, (0, 0), (4, 5), moves=8, costs=True)
    several = problem_of("maze random size=9x9 generator=scatter moves=8 corners=cut goal=8,8/0,8")
    for problem in (BOARD, CORNER, FENCED, POND, TOWNS, fractions, several):
        run = referee_of(problem).judge(program.ask(checker_of(problem).question().encode(), Allowance()))
        assert run.optimal and run.cost == solve(problem, "dijkstra").cost


@pytest.mark.parametrize(
    ("line", "size"),
    [
        ("puzzle random moves=12", "3×3"),
        ("maze random size=31x31", "2×2"),
        ("graph random size=12", "2 nodes"),
        (None, "2×2"),
    ],
)
def test_a_failure_shrinks(site, line, size):
    problem = problem_of(line) if line else FENCED
    file = site.write("s.py", EXAMPLE.replace("' '.join(path)", "' '.join(path + path[-1:] * 3)"))
    program = Program("x", (sys.executable, "-S", str(file)))
    failed = referee_of(problem).judge(program.ask(checker_of(problem).question().encode(), Allowance()))
    shrunk = shrink(functools.partial(ask, Attempt(program, "x")), Allowance(), referee_of, problem_in, problem, failed)
    assert (shrunk.problem.size, shrunk.run.status) == (size, "wrong") and shrunk.runs <= MOST_RUNS


def answers_in(site, content):
    lines = "283164705 123804765 name='Warm up'\n012345678 123456780\n1203 name=Bo\n1032 name=twin\n0132 name=twin"
    answers = Answers(numbered(read(lines)), roster_of(None), search_named)
    (site.folder / "a.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    answers.read(site.folder / "a.csv")
    by_question = {}
    for (question, who, _), (moves, _, _) in answers.given.items():
        by_question.setdefault(question, {})[who] = moves
    return list(by_question.values()), [f"{one.source[-1]}: {one.message}" for one in answers.rejections]


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'who,problem,moves\nZoë,Warm up,"U, L"',
        "Week 3\n\nWho,Problem,Moves,,\r\n Zoë , warm UP ,U,L\r\n,,\r\n",
        "moves;who;problem;mark\nU, L;Zoë;283164705123804765;3".encode("cp1252"),
        "who\tproblem\tmoves\nZoë\t12345678123456780\tU, L".encode("utf-16"),
        "who,problem,moves\nZoë,Warm up,U,L\nzoë,out/283164705123804765/,U,L",
        workbook(["who", "problem", "moves"], ["Zoë", "Warm up", "U, L"]),
        "#,who,problem,moves\n#1,Zoë,Warm up,U,L",
        "# who,problem,moves\n# handed in on paper\nZoë,1,U,L",
    ],
)
def test_a_sheet_as_people_save_it(site, content):
    assert answers_in(site, content) == ([{"Zoë": "U, L"}], [])


def test_a_bad_row_costs_only_itself(site):
    rows = "a,gone,U", "a,twin,U", "a,2.83165E+17,U", ",Bo,U", "Bo,,R", "Bo,Bo,L"
    answers, errors = answers_in(site, "\n".join(["who,problem,moves", *rows]))
    causes = (
        "2: no problem",
        "3: 'twin' fits 2",
        "4: a spreadsheet has rounded",
        "5: the row does not say",
        "7: 'Bo' has a second",
    )
    assert answers == [{"Bo": "R"}] and len(errors) == 5 and all(map(str.startswith, errors, causes))
    with pytest.raises(InputError, match="needs the header"):
        answers_in(site, "ann,Bo,R")


def test_a_row_may_begin_with_a_hash_and_what_is_passed_over_is_said(site, monkeypatch):
    monkeypatch.setattr(notices, "listeners", [(said := []).append])
    sheet = "who,problem,notes,moves\n#1042,Bo,1 2,R\n# ann,Bo,,R"
    assert answers_in(site, sheet) == ([{"#1042": "R"}], [])
    assert "not marked: 'notes'" in said[0].text and "on line 3" in said[1].text
    assert read_roster(site.write("r.csv", "#,Name\n#1,Ann\n# 2,Bo\n# Cy has left")) == ["Ann", "Bo"]
    assert read_roster(site.write("r.txt", "# Class 3B\n#1042\nBo")) == ["#1042", "Bo"]


def test_no_answer_is_lost_unsaid(site):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, who in ((book.active, "ann"), (book.create_sheet(), "ben")):
        sheet.append(["who", "problem", "moves"])
        sheet.append([who, "Bo", "R"])
    book.save(file)
    assert answers_in(site, file.getvalue()) == ([{"ann": "R", "ben": "R"}], [])
    assert "more cells" in answers_in(site, "who,problem,moves,note\nann,Bo,R,L,R")[1][0]
    with pytest.raises(InputError, match="quote on line 2"):
        answers_in(site, 'who,problem,moves\nann,Bo,"R\nben,Bo,R')


@pytest.mark.parametrize(
    ("board", "output", "words", "expanded"),
    [
        ("1203", "R\nNodes expanded = 7\nPath cost = 1\n", "", 7),
        ("1203", "R expanded=1.23457e+06", "", 1234570),
        ("1230", "solving\n\nexpanded=1\n", "", 1),
        ("1230", "LR\n\n", "2 more than", 0),
        ("0132", "R\nD\n", "Only the last line", 0),
        ("1203", "path=R\n", "no key=value", 0),
    ],
)
def test_a_programs_output(board, output, words, expanded):
    reply = Program("x", (sys.executable, "-S", "-c", f"print({output!r}, end='')")).ask(b"", Allowance())
    run = referee_of(make_puzzle(board)).judge(reply)
    assert words in run.message and (bool(run.optimal), run.expanded) == (not words, expanded)


def test_a_roster_is_marked_as_its_handout_reads(site):
    line = f"maze random size=9x9 names={site.write('r.txt', 'José Núñez' + chr(10) + 'Bo Li')}"
    entries = numbered(read(f"{line} name=Q1\n{line} name=Q2"))
    assert entries[0].problem.identity == read(line)[0].problem.identity != entries[2].problem.identity
    answers = Answers(entries, roster_of(None, [entry.owner for entry in entries]), search_named)
    answers.read(site.write("a.csv", 'who,problem,moves\n"nunez, jose",q1,U\nJose Nunez,2,D\nBo Lee,Q1,U'))
    assert answers.given == {
        (entries[n].question, "José Núñez", ""): (move, None, None) for n, move in ((0, "U"), (2, "D"))
    }
    assert "Did you mean Bo Li?" in answers.rejections[0].message and answers.absent == ["Bo Li"]
    by_rooms, referee = "".join(solve(entries[0].problem).moves[::2]), referee_of(entries[0].problem)
    assert [referee.judge(Reply("a", by, by_rooms)).status for by in ("answer", "program")] == ["solved", "wrong"]


@pytest.mark.parametrize(
    ("cost", "right", "wrong"),
    [
        (12, ["12", "1.2E+01", "12 km", "12km.", "$12", "12,0", "= 12 Moves"], ["1E+01", "-12", "12 or 13", "120", ""]),
        (1234.5, ["1,234.5", "1.234,50 €", "1 234,5", "1234.5 m/s"], ["1,234", "1.2345"]),
        (123456789012, ["1.23457E+11", "123,456,789,012"], ["1.23458E+11"]),
        (1e-7, ["1E-07", "0.0000001"], ["0", "1E-06"]),
    ],
)
def test_a_cost_as_a_spreadsheet_or_a_student_writes_it(cost, right, wrong):
    referee = referee_of(make_graph({"S": {"G": cost}}, "S", "G"))
    verdicts = {
        text: referee.judge(Reply("a", "answer", cost=text)).judgement["is_cost_right"] for text in right + wrong
    }
    assert [text for text in verdicts if verdicts[text]] == right
