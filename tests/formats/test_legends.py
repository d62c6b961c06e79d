"""What the symbols of a grid mean: by its structure, by the lines around it, and by options."""

import numpy as np
import pytest

import solvers
from tests.support import entry_of, problem_of, read, rejection_of

ROOMS = "#########\n#S#.....#\n#.#.###.#\n#...#..E#\n#########"
DOORS = "#.#######\n#.#.....#\n#.#.###.#\n#...#...#\n#######.#"


def respelt(text, symbols, between=""):
    return "\n".join(between.join(line.translate(str.maketrans("#.SE", symbols))) for line in text.splitlines())


def cost(text, options=""):
    (problem,) = solvers.parse(text, options=options)
    return solvers.solve(problem).cost


@pytest.mark.parametrize("between", ["", " ", ",", "\t"])
@pytest.mark.parametrize("symbols", ["% P.", "10SE", "1023", "* ST", "#-SF", "#.@>", "WOSG", "🧱⬜SE", "# SX"])
def test_any_symbols_give_the_same_maze(symbols, between):
    assert problem_of(respelt(ROOMS, symbols, between)) == problem_of(ROOMS)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(["", " " * 13, *(f"  {line}  " for line in DOORS.replace(".", " ").splitlines()), " " * 13]),
        "\n".join(f"\t{line}" for line in DOORS.replace(".", " ").splitlines()),
        "\n".join(f"{line} " for line in DOORS.replace(".", " ").splitlines()),
        "\n".join(["." * 11, *(f".{line}." for line in DOORS.splitlines()), "." * 11]),
        respelt("\n".join(["." * 11, *(f".{line}." for line in DOORS.splitlines()), "." * 11]), "10SE", ","),
        respelt(DOORS, "01SE", ","),
    ],
)
def test_a_margin_is_paper(text):
    assert problem_of(text) == problem_of(DOORS)


def test_a_margin_is_ground_where_an_end_is_on_it_or_the_walls_are_scattered():
    assert cost("S......\n.#####.\n.#.E.#.\n.###.#.\n.......") == 11
    assert cost(".......\n.S#....\n..#.#E.\n....#..\n.......") == 7
    assert cost("#S###\n#.#.#\n###.#\n#E..#\n#.###\n.....") is None
    assert cost("  S    \n # ### \n # # # \n ### # \n    E  ") is None  # marks before the doors only name them
    assert cost(" ##S##   \n #   #   \n #####   \n #   ####\n #      E\n ########\n         ") is None


def test_cells_count_in_the_file_or_else_from_the_outer_wall():
    indented = "\n".join(f"    {line}" for line in DOORS.replace(".", " ").splitlines())
    assert cost(indented, "start=1,5 goal=3,11") == cost(indented, "start=1,1 goal=3,7") == 12
    assert cost(indented, "start=0,0 goal=4,0") == 4


@pytest.mark.parametrize(
    ("text", "options", "answer"),
    [
        ("# 2 S 3\n1 9 # 1\nE 2 3 1", "", 11),
        ("1,inf,1\n1,INF,1\n1,2,1", "", 5),
        ("S..3.\n###.#\nE....", "", 10),
        ("1,7,1\n\n1,1,1\n5,1,1", "", 4),
        ("~~~\nS#E", "costs=~:3", 10),
        ("S~^\n.#~\n..E", "costs=~:0.5,^:0.25", 2.25),
        ("abc\naad\nqad", "open=a,q start=0,0 goal=q", 2),
        ("🧱🧱🧱🧱\n🐭⬜⬜🧀", "start=🐭 goal=🧀", 3),
        ("7,7,7,7\n7,5,6,7\n7,7,5,7\n7,7,7,7", "wall=7 start=1,1 goal=2,2", 2),
        ("1,-1,4\n2,3,1", "wall=-1 cells=costs", 6),
        ("S x\n.  \nx E", "open=.,space", 4),
        ("10\n20\n30", "cells=costs", 50),
        ("1,5\n2,5\n3,5\n4,5", "cells=costs", 14),
        ("6,6,6,6\n-1,-1,7,-1\n6,-1,-1,-1", "start=1,0 goal=1,3", 5),
        ("0,-1,0\n0,0,0", "start=0,0 goal=0,2", 4),
        ("%%%%%\n%P o%\n%%%w%\n%. G%\n%%%%%", "", 6),
        ("%%%%%\n%P .%\n%%% %\n%.  %\n%%%%%", "goal=.", 2),
        ("-----\n|@..|\n|-|.|\n|>..|\n-----", "", 6),
        ("  ####\n###.E#\n#S..##\n#####", "", 4),
        ("5 5\n1 1\n1 3\n#####\n#.#.#\n#.#.#\n#...#\n#####", "", 6),
        ("start: 1, 1\ngoal: 1, 3\n#####\n#.#.#\n#...#\n#####", "", 4),
        ("1 3\n3 1\n5 5\n%%%%%\n%--P%\n%-%%%\n%.--%\n%%%%%", "", 4),
        ("3 11\n###########\n#S       E#\n###########", "", 8),
        (
            "The great maze!\n---------------\n###############\n#S           E#\n###############\n\nS = start\nE = end",
            "",
            12,
        ),
        ("-1,0,-1,-1,-1\n-1,0,0,0,-1\n-1,-1,-1,0,-1\n-1,0,0,0,-1\n-1,-1,-1,0,-1", "", 6),
        ("1 1 1 1\n1 2 0 1\n1 0 9 1\n1 1 1 1", "wall=1 goal=9", 2),
        ("xxxxx\nxS  x\nxxx x\nxE  x\nxxxxx", "", 6),
        (" 1  2  3  4\n 5  6  7  8\n 9 10 11 12\n13    14 15", "", 2),
        ("S#.\n..E", "wall=29", 3),  # given for a batch, it is meant for other files
    ],
)
def test_grids_with_their_answers(text, options, answer):
    assert cost(text, options) == answer


@pytest.mark.parametrize(
    "around",
    [
        "3 4\n0 3\n2 0\n{}",
        "3 4 0 3 2 0\n{}",
        "3\n4\n{}\n0 3\n2 0",
        "0 3\n2 0\n{}",
        "4 3\n3 0\n0 2\n{}",  # width first, so x first
        "3 4\n1 4\n3 1\n{}",  # only counting from 1 fits
        "Start: (0, 3)\nGoal: (2, 0)\n{}",
        "Level 1, 3 x 4\n{}\nstart x=3 y=0, exit x=0 y=2",
    ],
)
@pytest.mark.parametrize("grid", ["0 1 0 0\n0 0 0 1\n0 1 0 0", ".#..\n...#\n.#.."])
def test_lines_around_a_grid_give_its_ends(around, grid):
    assert problem_of(around.format(grid)) == problem_of(".#.S\n...#\nE#..")


def test_a_caption_that_names_the_wall_is_heeded():
    assert cost("0 = wall, 1 = open\n1 1 0\n0 1 1") == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,0,0,0\n1,1,0,1\n0,1,0,0\n0,1,1,1", "wall=0"),
        ("8,8,8,8,8\n8,3,3,8,8\n8,3,3,3,8\n8,8,8,8,8", "wall=8"),
        ("1,1,1,1,1\n1,2,2,2,1\n1,2,1,2,1\n1,1,1,1,1", "wall=1"),
        ("0,255,0\n0,0,0", "wall="),
        ("1 1 1 1\n1 5 0 1\n1 0 9 1\n1 1 1 1", "goal=9"),
        ("x,y\n5,4\n4,2\n4,5\n3,1", "cells=costs"),
        ("10\n20\n30", "cells=costs"),
        ("~~~~\nS##E", "'~' has no meaning"),
        ("#####\n#S.E#\n#EXIT", "have no meaning"),
        ("S..#\n#..E\n#### <- the floor", "stdin:3"),
        ("🧱🧱🧱🧱\n🐭⬜⬜🧀", "start="),
        ("3 3\n7 7\n0 0\n0 0 0\n0 1 0\n0 0 0", "do not fit"),
        ("# ###\n#   #\n### #\n\n### #\n#   #\n# ###", "another maze"),
        ('{"palette": [[255, 0, 0], [0, 255, 0], [10, 20, 255]]}', "layer=palette"),
        ("1 2 3\n4 6\n7 5 8", "stdin:2: this row is short"),
    ],
)
def test_where_two_readings_are_sound_the_option_that_chooses_is_named(text, message):
    assert message in rejection_of(text)


def test_a_mistyped_keyword_is_no_title():
    for line in ("puzzel random", "Maz level.txt", "hnut games=5"):
        assert "Did you mean" in read(f"{line}\n283164705")[0].message


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n4 b 6\n7 5 8",
        "1 2 3\n4   6\n7 5 8",
        "3\n 1  2  3\n 4     6\n 7  5  8",
        "123\n4 6\n758",
        "1 2 3 4 B 6 7 5 8",
        "7 1 2 3 4 0 6 7 5 8 2",
        "1 2 3 4 0 6 7 5 8 2",
        "1 2 3 4 0 6 7 5 8\n1 2 3 4 5 6 7 8 0",
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 |   | 6 |\n+---+---+---+\n| 7 | 5 | 8 |\n+---+---+---+",
        "| 1 | 2 | 3 |\n|---|---|---|\n| 4 | 0 | 6 |\n| 7 | 5 | 8 |",
        "sep=;\nHomework 3;;\nname;start;goal\nfirst;123406758;123456780",
        "goal = [[1, 2, 3], [4, 5, 6], [7, 8, 0]]\nstart = [[1, 2, 3], [4, 0, 6], [7, 5, 8]]",
        '{"start": [1, 2, 3, 4, 0, 6, 7, 5, 8], "goal": [1, 2, 3, 4, 5, 6, 7, 8, 0]}',
    ],
)
def test_more_ways_to_write_a_board(text):
    assert problem_of(text).directory == "123406758123456780"


def test_a_board_much_nearer_another_usual_goal_says_so():
    assert "much nearer to blank-first" in entry_of("102345678").assumptions[0]
    assert "nearer" not in entry_of("867254301").assumptions[0]


def test_a_windows_name_is_read_whole():
    assert entry_of("name,start\nDéfi,123406758".encode("cp1252")).title == "Défi"


def test_an_unmarked_contest_maze_runs_from_the_lower_left_to_the_centre():
    wall, bare, posts = "o---" * 16 + "o", "|" + " " * 63 + "|", "o   " * 16 + "o"
    rows = [wall, *[bare, posts] * 15, "|   |" + " " * 59 + "|", wall]
    maze = problem_of("\n".join(rows))
    assert (maze.start, len(maze.goals), solvers.solve(maze).cost) == ((15, 0), 4, 14)
    rows[15] = bare[:32] + "|" + bare[33:]  # a wall through the centre: no contest maze
    assert problem_of("\n".join(rows)).goals == ((15, 15),)


def test_arrays_go_straight_to_the_model():
    assert solvers.solve(solvers.make_maze([[0, 1, 2], [0, 0, 0], [3, 0, 0]])).cost == 4
    assert solvers.solve(solvers.make_maze([[10], [20], [30]], costs=True)).cost == 50
    assert solvers.make_maze(np.eye(3, dtype=bool)[::-1]).terrain == problem_of("..#\n.#.\n#..").terrain
    assert solvers.make_maze([["S", "#"], [".", "E"]]) == problem_of("S#\n.E")
    assert solvers.make_puzzle(np.arange(9)) == solvers.make_puzzle([[0, 1, 2], [3, 4, 5], [6, 7, 8]])
    with pytest.raises(solvers.InputError, match="one length"):
        solvers.make_maze([[0, 0], [0]])


def test_make_maze_takes_its_goals_in_any_form_or_refuses_them():
    def goals(goal):
        return solvers.make_maze([[0] * 20] * 20, (0, 0), goal).goals

    assert goals("12,3") == goals((12, 3)) == goals(np.array([12, 3])) == goals([(12, 3)]) == ((12, 3),)
    assert goals([(0, 2), [1, 1]]) == ((0, 2), (1, 1))
    for wrong in ((1, 2, 3), (1.5, 2), (7,), [], 7):
        with pytest.raises(solvers.InputError):
            goals(wrong)
