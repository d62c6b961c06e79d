import pytest

from solvers import InputError, make_puzzle
from solvers.formats.entries import Entry
from solvers.kinds.reading.reader import Reader
from solvers.search.result import Verdict
from tests.support import entry_of, problem_of, read, rejection_of


@pytest.mark.parametrize(
    "line",
    [
        "283164705 123804765",
        "283164705,123804765",
        '"283164705";"123804765";;',
        "2831647_5\t1238x4765  # a comment",
        "puzzle 283164705 -> 123804765",
        "2 8 3/1 6 4/7 0 5 -> 1 2 3/8 0 4/7 6 5",
        "283/164/705 123/804/765",
        "[[2,8,3],[1,6,4],[7,0,5]] -> [[1,2,3],[8,0,4],[7,6,5]]",
        "[[2, 8, 3], [1, 6, 4], [7, 0, 5]] [[1, 2, 3], [8, 0, 4], [7, 6, 5]]",
        "(2, 8, 3, 1, 6, 4, 7, 0, 5) goal=snail",
        "2 8 3 1 6 4 7 0 5 1 2 3 8 0 4 7 6 5",
        "2 8 3 1 6 4 7 0 5, 1 2 3 8 0 4 7 6 5",
        "2,8,3,1,6,4,7,,5 Goal = Snail",
        "2 8 3 1 6 4 7 9 5 goal=123804765",
        '17 2 8 3 1 6 4 7 . 5 goal="1 2 3/8 0 4/7 6 5"',
        "1000 283164705 123804765",
        "easy 283164705 123804765",
        "283164705 to 123804765",
        "283164705,123804765,5",
        "283164705 -> snail",
        "283164705 123804765#comment",
        "Homework 3.\nJane Doe\n283164705 123804765",
        "Puzzle set A\n283164705 123804765",
        "Start:\n283164705\nGoal:\n123804765",
        "Goal: 1 2 3 8 0 4 7 6 5\nInitial state: 2 8 3 1 6 4 7 0 5",
        "Starting State,Goal (0 = blank),Optimal\n283164705,123804765,5\n# more",
        "Goal Board,Starting Board\n123804765,283164705",
        "one;other\n283164705;123804765",
        'start,goal\n"2 8 3\n1 6 4\n7 0 5","1 2 3\n8 0 4\n7 6 5"',
        "start goal\n2 8 3 1 6 4 7 0 5  1 2 3 8 0 4 7 6 5",
        "id,Start State,Goal State\n1,283164705.0,123804765",
        "########\n# my puzzles\n########\n283164705 123804765\n########",
    ],
)
def test_ways_to_write_one_puzzle(line):
    assert problem_of(line).directory == "283164705123804765"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("123455780 123456780", "tile 5 appears twice, and 6 is missing"),
        ("12345678 123456780", "8 cells"),
        ("1 2 3/4 0", "differ in length"),
        ("1230 123456780", "the goal is 3×3"),
        ("123456780 123456780 goal=snail", "two goals"),
        ("123456780 goal=spiral", "blank-last, blank-first, snail"),
        ("123456780 expcet=3", "Did you mean expect="),
        ("123456780 expect=soon", "must be a number"),
        ("123456780 expect=..", "must be a number"),
        ("123456780 expect=9..2", "runs backwards"),
        ("123456780 algorithms=astra", "Did you mean astar"),
        ("123456780 algorithms=beam-octile", "no heuristic"),
        ("puzzle random size=101x2", "limit of 100×100"),
        ("puzzle random size=1x5", "too small"),
        ("maze random size=5000x5000", "limit of 4096×4096"),
        ("maze random corners=cut", "moves=8"),
        ("maze random start=0,0", "is a wall"),
        ("maze random goal=99,0", "outside the grid"),
        ("maze nowhere.csv", "cannot read"),
        ('maze "nowhere.csv', "quote"),
        ("m.txt", "begins with puzzle, maze, graph, hunt or problem"),
        ("puzzle random 4x4", "size=4x4"),
        ("maze random size=4x4", "at least"),
        ("1 2 3/4 0 5 size=3x2", "the board is 2×3"),
        ("mazes/office.csv", "begins with puzzle, maze, graph, hunt or problem"),
    ],
)
def test_a_bad_line_names_its_place_and_cause(line, cause):
    assert rejection_of(f"# a comment\n{line}").startswith("stdin:2: ") and cause in rejection_of(line)


def test_a_bad_line_costs_only_itself_even_where_most_are_bad():
    items = read("123455780 123456780\n12345678 123456780\nnonsense\n867254301 123456780\n")
    assert [isinstance(item, Entry) for item in items] == [False, False, False, True]


@pytest.mark.parametrize(
    ("text", "readable"),
    [
        ("Homework 3\n283164705", [True]),
        ("283164705,5\n123456078,2\n528417360,22", [True] * 3),
        ("1 14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3 57\n2 13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6 55", [True] * 2),
        ("11\t5 9 13 14 6 3 7 12 10 8 4 0 15 2 11 1\t57\t43\t150346072\n" * 2, [True] * 2),
        ("123456708\n123455077", [True, False]),
        ("123456708\n123456078\n# ...", [True] * 2),
        ("easy 123456708\nhard 867254301", [True] * 2),
    ],
)
def test_boards_a_line_are_never_a_maze(text, readable):
    assert [isinstance(item, Entry) and item.problem.kind for item in read(text)] == [
        ok and "puzzle" for ok in readable
    ]


def test_too_many_problems_are_refused_before_any_is_made():
    with pytest.raises(InputError, match="200,000"):
        read("maze random size=4096 count=150000\nmaze random size=4096 count=50001")


def test_an_assumed_goal_is_said_and_a_reachable_one_named():
    assert "blank-last was assumed" in entry_of("123456708").assumptions[0]
    assert "goal=snail" in entry_of("123804765").assumptions[0]
    assert entry_of("123804765", goal="snail").assumptions == ()
    assert problem_of("123804765 123456780", goal="snail") == make_puzzle("123804765")


def test_paths_are_relative_to_their_list_and_options_pass_down(tmp_path):
    (tmp_path / "a b").mkdir()
    (tmp_path / "a b" / "boards #1.txt").write_text("283164705\n283164705 123456780\n")
    (tmp_path / "list.txt").write_text('puzzle "a b/boards #1.txt" goal=snail expect=5 # both\npuzzle list.txt\n')
    first, second, loop = Reader().read_file(tmp_path / "list.txt")
    assert (first.problem.directory, second.problem.directory) == ("283164705123804765", "283164705123456780")
    assert first.source.endswith("boards #1.txt:1") and first.expect.most == 5 and "names itself" in loop.message


@pytest.mark.parametrize(
    ("expect", "verdict", "failure"),
    [
        ("28", Verdict("solved", 28, 28), ""),
        ("27", Verdict("solved", 28, 28), "the optimum is 28"),
        ("28", Verdict("solved", 28, 20), "not proven"),
        ("7.243", Verdict("solved", 7.24264, 7.24264), ""),
        ("7.244", Verdict("solved", 7.24264, 7.24264), "the optimum is"),
        ("7", Verdict("solved", 7.24264, 7.24264), "the optimum is"),
        ("2.5", Verdict("solved", 2.414, 2.414), "the optimum is 2.414"),
        ("2.4", Verdict("solved", 2.414, 2.414), ""),
        ("20..40", Verdict("solved", 40, 20), ""),
        ("20..40", Verdict("solved", 19, 19), "the optimum is 19"),
        ("20..", Verdict("solved", 19, 3), "costs only 19"),
        ("20..", Verdict("solved", 30, 3), "not proven"),
        ("..40", Verdict("solved", 30, 3), ""),
        ("..40", Verdict("solved", 50, 41), "at least 41"),
        ("..40", Verdict("unsolvable", None, 0), "it is unsolvable"),
        ("1000000000004", Verdict("solved", 1e12 + 501.5, 1e12 + 501.5), "the optimum is 1000000000501.5"),
        ("solvable", Verdict("solved", 90, 20), ""),
        ("solvable", Verdict("unsolvable", None, 0), "it is unsolvable"),
        ("unsolvable", Verdict("limit", None, 9), "not proven"),
        ("unsolvable", Verdict("solved", 3, 3), "it is solved"),
    ],
)
def test_checks(expect, verdict, failure):
    found = entry_of(f"123456780 expect={expect}").expect.failure(verdict)
    assert failure in found and bool(found) == bool(failure)


def test_a_scenario_finds_its_map_and_takes_x_as_the_column(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 4\nmap\n.GS.\n.TW@\n")
    rows = [
        "0\tmaps/x/a.map\t4\t2\t0\t1\t3\t0\t4.00000000",
        "1 a.map 4 2 0 0 2 0 2.0",
        "1 a.map 4 2 1 1 2 0 2",
        "1 a.map 8 4 0 0 1 0 1",
    ]
    (tmp_path / "a.scen").write_text("\n".join(["version 1", *rows]))
    first, second, in_a_tree, doubled = Reader().read_file(tmp_path / "a.scen")
    assert (first.problem.start, first.problem.goals, first.problem.diagonal) == ((1, 0), ((0, 3),), True)
    assert (first.expect.published.cost, second.expect.most) == (4, pytest.approx(2.051))
    assert first.problem.terrain is second.problem.terrain
    assert "is a wall" in in_a_tree.message and in_a_tree.source.endswith(":4")
    assert (doubled.problem.terrain.ground == first.problem.terrain.ground.repeat(2, 0).repeat(2, 1)).all()
