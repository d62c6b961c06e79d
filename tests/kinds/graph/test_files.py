import csv
import io
import re

import openpyxl
import pytest

import solvers
from solvers import InputError
from solvers.formats import text
from solvers.kinds.graph import network
from tests.support import problem_of, read, rejection_of

CLEAN = 'start S\ngoal G\nS -> A 3\nA -- "Old Town" 2.5\n"Old Town" -> G\nh A 3\n'
ENDS = {"start": "S", "goal": "G"}


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        "# A map\n\n" + CLEAN.replace("\n", "  # remark\n"),
        'Start: S\nGoal: G\nS->A: 3\nA <-> “Old Town” (2.50)\nG <- "Old Town" 1\nh(A) = 3',
        'h A 3\nS\t→\tA\t3\nA — "Old Town" 2.5\n"Old Town" --> G\ngoal G\nstart S',
        'start S,,\ngoal G,,\nS -> A 3,,\n"A -- ""Old Town"" 2.5",,\n"""Old Town"" -> G",,\nh A 3,,',
        "graph " + CLEAN.strip().replace("\n", "; "),
    ],
)
def test_text_as_people_type_it(typed):
    assert problem_of(typed).identity == problem_of(CLEAN).identity


@pytest.mark.parametrize(
    "sheet",
    [
        'from,to,cost\nS,"A, b",1.5\n"A, b",G,2\nS,G,9\nS,G,4\n',
        "\ufeffFrom;To;Cost\r\nS;A;1,5\r\nA;G;2\r\n;;\r\n",
        "Roads of the county,,\n,,\nfrom,to,cost\nS,G,3.5\n",
        "id,from,to,km\n1,S,A,1.5\n2,A,G,2\n3,S,G,100\n",
        "Source,Target,Type,Weight\nS,A,Directed,1\nG,A,Undirected,2.5\n",
        "weight\tsource\ttarget\tnote\n3.5\tS\tG\tferry\n",
    ],
)
def test_a_sheet_of_edges(sheet):
    assert solvers.solve(problem_of(sheet, shared=ENDS)).cost == 3.5


def test_a_workbook_of_edges(tmp_path):
    book = openpyxl.Workbook()
    for row in (["from", "to", "cost"], ["S", 7, 1.5], [7, "G", 2]):
        book.active.append(row)
    book.save(tmp_path / "roads.xlsx")
    assert solvers.solve(*solvers.read(tmp_path / "roads.xlsx", options="start=S goal=G")).path == ["S", "7", "G"]


def test_a_sheets_edges_go_one_way_unless_said():
    sheet = "from,to\nG,A\nA,S\n"
    assert solvers.solve(problem_of(sheet, shared=ENDS)).status == "unsolvable"
    assert solvers.solve(problem_of(sheet, shared=ENDS | {"edges": "both-ways"})).path == ["S", "A", "G"]


def test_dimacs_with_queries_from_a_list(tmp_path):
    (tmp_path / "roads.gr").write_text("c roads\np sp 1200 3\na 1 2 5\na 2 1200 0\nc\na 1 1200 7\n")
    (tmp_path / "list.txt").write_text("graph roads.gr start=1 goal=1200\ngraph roads.gr start=1 goal=9,2")
    first, second = solvers.read(tmp_path / "list.txt")
    assert first.network is second.network
    assert [solvers.solve(graph).path for graph in (first, second)] == [["1", "2", "1200"], ["1", "2"]]
    assert solvers.read(tmp_path / "roads.gr", options="start=1 goal=1200")[0].identity == first.identity


def test_a_list_of_one_line_graphs():
    graphs = solvers.parse("graph start S; goal G; S -> G 3\ngraph start 1; goal 2; 1 -> 2 4\npuzzle 123456708")
    assert [solvers.solve(problem).cost for problem in graphs] == [3, 4, 1]


def test_python_takes_lists_of_neighbours_and_lengths():
    assert solvers.solve(solvers.make_graph({"S": ["A"], "A": {"G": {"length": 4}}}, "S", "G")).cost == 5


def test_names_that_look_like_numbers_or_keywords_stay_names():
    graph = problem_of("start start\ngoal 1.0\nstart -> 007\n007 -> 7\n7 -> h\nh -> nan\nnan -> 1.0")
    assert solvers.solve(graph).path == ["start", "007", "7", "h", "nan", "1.0"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (CLEAN + "A -> G -2", ":7: the cost is -2.*Make it 0 or more"),
        (CLEAN + "A -> G nan", ":7: the cost must be a number"),
        (CLEAN + "A -> G 2,5", ":7: .* is no edge"),
        (CLEAN + "Old Town -> G 2", ":7: .*put a name with spaces in quotes"),
        (CLEAN + "A -> B -> G", ":7: .*one on a line"),
        (CLEAN + 'h "old town" 2', ":7: h is given, but 'old town' is no node.*Did you mean 'Old Town'"),
        (CLEAN + "h A 4", ":7: 'A' has two values of h"),
        (CLEAN + "h A", ":7: write this line as h A 4"),
        (CLEAN + "start A", ":7: the graph has two starts"),
        (CLEAN.replace("start S", "start Q"), ":1: the start 'Q' is no node"),
        (CLEAN.replace("goal G", ""), "the graph has no goal"),
        ("123405678\ngraph start S; S -> G -1", ":2: the cost is -1"),
        ("from,to,cost\nS,G,1\nS,A,2,5", ":3: this row has 4 cells"),
        ("from,to,cost\nS,G,", ":2: the cost '', under 'cost', is no number"),
        ("from,to,km,minutes\nS,G,1,2", "the cost could be 'km' or 'minutes'"),
        ("A,B,1\nB,C,2", ":1: the graph has no start"),
        ("start S\ngoal G\nS G 2", ":3: .*Write an edge as"),
        ("start S\ngoal G\nS -> G 1,5", ":3: .*Write an edge as"),
        ("p sp 3 2\na 1 2 1", "gives 2 arcs, but there are 1"),
        ("p sp 3 1\na 0 2 1", ":2: the p line gives the nodes 1 to 3"),
        ("p sp 1000001 1\na 1 2 1", "past the limit of 1,000,000 nodes"),
        ("p sp 5 10000001\na 1 2 1", "past the limit of 10,000,000 edges"),
        ("graph random size=3", "from 4 to the limit of 100"),
    ],
)
def test_a_fault_gets_its_line_and_its_mend(typed, message):
    assert re.search(message, str(read(typed)[-1]))


def test_the_limit_and_the_line_numbers_hold_in_a_long_file(monkeypatch):
    monkeypatch.setattr(network, "MOST_NODES", 50)
    monkeypatch.setattr(text, "_CHARACTERS_AT_ONCE", 30)
    assert ":50: the graph is past the limit" in rejection_of("".join(f"{n} -> {n + 1}\r\n" for n in range(99)))


@pytest.mark.parametrize(
    "graph",
    [
        [("S", "G")],
        {"S": [("G", 2)]},
        {"S": {"G": {"km": 2}}},
        {"S": {"G": -1}},
        {"S": {"G": 1, 1: 1, "1": 1}},
        {"S": {"A": 1}},
    ],
)
def test_python_refuses_a_bad_graph(graph):
    with pytest.raises(InputError):
        solvers.make_graph(graph, "S", "G")


def test_names_stay_text_on_pages_and_in_sheets(site):
    names = ["=1+1", "</script><i>x", "$\\frac$, 東京"]
    site.write("odd.txt", 'start "{0}"\ngoal "{2}"\n"{0}" -> "{1}" 2\n"{1}" -- "{2}"\nh "{1}" 5'.format(*names))
    site.run("", "odd.txt")
    folder = site.rows()[0]["directory"]
    assert re.fullmatch("[a-z0-9-]+", folder)
    for run in site.results(folder)["runs"]:
        assert run["path"] == names and "moves" not in run and run["expansions"][0] == names[0]
    assert not any("<i>x" in page.read_text("utf-8") for page in site.out.rglob("*.html"))
    for sheet in (site.out / folder).glob("*.csv"):
        cells = [cell for row in csv.reader(io.StringIO(sheet.read_text("utf-8"))) for cell in row]
        assert "'=1+1" in cells and not any(cell.startswith("=") for cell in cells)


def test_a_large_graph_gets_tables_and_no_drawing(site):
    site.run(
        "start 0\ngoal 150\n" + "".join(f"{node} -- {node + 1} 2\n" for node in range(150)), "--algorithms", "astar"
    )
    folder = site.out / site.rows()[0]["directory"]
    assert "too large to draw" in (folder / "index.html").read_text("utf-8") and not list(folder.glob("*.gif"))
    assert (folder / "astar-given-steps.csv").read_text().splitlines()[-1] == '150,"150",2,300,0,300'


def test_checks_and_a_baseline_follow_a_graph_through_an_edit(site):
    options = "roads.txt", "--pictures", "none"
    site.write("roads.txt", CLEAN)
    site.run("", *options, "--out", "before", "--with", "expect=6.5", "--require", "admissible")
    site.write("roads.txt", CLEAN.replace("S -> A 3", "S -> A 4").replace("h A 3", "h A 4"))
    said = site.run("", *options, "--baseline", "before", "--require", "admissible", status=1)
    assert "rose from 6.5 to 7.5" in said and "it estimates 4 at A, whose true distance is 3.5" in said
