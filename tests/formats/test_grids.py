import pytest

from solvers import solve
from solvers.formats.text import LARGEST_FILE
from solvers.kinds.reading.reader import Reader
from tests.support import entry_of, problem_of, rejection_of


def ends(text):
    maze = problem_of(text)
    return maze.start, *maze.goals


def test_ends_come_from_marks_then_corners_then_two_openings():
    assert ends("..E\n.S.\n...") == ((1, 1), (0, 2))
    assert ends("...\n.#.\n...") == ((0, 0), (2, 2))
    assert ends("#..##\n#...#\n##..#") == ((0, 1), (2, 3))
    assert ends("#S##\n#..#\n##.#") == ((0, 1), (2, 2))
    assert ends("+--+  +\n|     |\n+  +--+") == ((0, 0), (0, 1))
    assert "two openings" in entry_of("#.#\n#.#\n#.#").assumptions[0]
    assert "start=ROW,COLUMN" in rejection_of("#.#\n...\n###")


def test_where_space_is_open_trimmed_rows_are_whole_and_nothing_is_cropped():
    assert problem_of("A#B\n #\n\n###").terrain == problem_of("A#B\n.#.\n...\n###").terrain
    assert solve(problem_of("     \n A#B \n ### ")).cost == 4
    assert problem_of("\n###\nA B\n###\n\n").terrain.rows == 3
    assert "stdin:2: this empty line may be a row" in rejection_of("A#B\n\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S....\n..#\n....E", "stdin:2: this row is short"),
        ("S.o..\n.....\n....E", "stdin:1: 'o' has no meaning"),
        ("XXoXX\nXS.EX\nXXXXX", "stdin:1: 'o' has no meaning"),
        ("S..\n.S.\n..E", "stdin:2: there are two starts"),
        ("...\n...\n\n...\n...", "stdin:4: more follows"),
        ("1 2 3\n4 0 5\n7 8 8", "stdin:3: tile 8 appears twice"),
        ("1 2 3\n4 0 5\n7 8 66", "cells=costs"),
        ("1 2 3\n4 0 5\n7 8 6\n\n1 2 3\n4 5 5\n7 8 0", "stdin:6: tile 5 appears twice"),
        ("1 2 3\n4 0 5\n7 8 6\n1 2 3\n4 5 5\n7 8 0", "stdin:5: tile 5 appears twice"),
        ("3\n1 1 1\n4 0 5\n7 8 8", "appears twice"),
        ("2 3\n4 5 6\n7 8 0", "does not fit"),
        ("1 2 3\n7 8 0", "lacks a row"),
        ("4\n1 2 3\n4 0 5\n7 8 6", "stdin:1: the size line says 4×4"),
        ("101\n1 2 3\n4 0 5", "limit of 100×100"),
        ("#DIV/0!,1,1,1\n0,0,2,1\n1,0,1,1\n1,3,1,1", "stdin:1: '#DIV/0!' is not a number"),
        ("1,2,1,1\n0,0,2,1\n1,0,1,1\n1,3,1,1", "2 starts"),
        ("1,4,1\n1,-2,1\n1,1,1", "stdin:2: the cost -2 is negative"),
        ("1,4,1\n1,nan,1\n1,1,1", "stdin:2: 'nan' is not a number"),
        ("1;4;1\n1;1,200;1\n1;1;1", "fraction or thousands"),
        ("1,5;4;1\n1;1.200;1\n1;1;1", "Use one mark"),
        ("1O10\n0000\n0110", "stdin:1: 'O' has no meaning"),
        ("+--+--+\n|S  |E|\n+--+--+", "stdin:2: '|' has no meaning"),
        ("+--+--+\n|S  E |", "bottom wall"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n..", "limit of 4096×4096"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "says 3 rows"),
        ("S" + "." * 4096 + "E", "limit of 4096×4096"),
        ("", "empty"),
        ("Start    Goal\n2 8 3    1 2 3\n1 6 4    8 0 4\n7 0 5    7 6 5", "looks like boards"),
        ("1 2 3\n4 0 6\n4 0 6\n7 5 8", "looks like boards"),
        ("1 2 3 4 0 5\n1 2 3 0 4 5", "looks like boards"),
        ("1 2 3\n4 0 6\n7 5 8\n" * 3, "looks like boards"),
        ("1 1 5 1\n# # #\n1 4 1 1", "stdin:2: this row is short"),
        ("S00\n.#.\n..E", "stdin:1: 0 has no meaning"),
        ("about 1,1,1,1\n0,0,2,1\n1,3,1,1", "stdin:1: 'about 1' is not a number"),
        ("O O 1\n0 0 0\n1 1 0", "stdin:1: 'O' has no meaning"),
        ("2,0,0,1\n1,11,0,1\n1,0,0,3", "stdin:2: this looks like a maze of 0 and 1"),
        ("0,1,2,3\n0,0,0,1\n1,1,0,0", "may be a header"),
        ("#####\n#S. #\n#  E#\n#####", "stdin:2: the grid has both dots and spaces"),
        ("+--+--+\n|S  E |\n+--+--+\n\n+--+--+\n|     |\n+--+--+", "stdin:4: another drawing"),
        ("1" * 100_000 + "x 1\n1 5", "this row is"),
        ("0,#," * 1000 + "1\n0,1", "this row is"),
    ],
    ids=lambda text: text[:40],
)
def test_what_is_wrong_or_ambiguous_is_refused(text, message):
    assert message in rejection_of(text)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("# # # # #\n# S     #\n# # # # #\n#     E #\n# # # # #", "#####\n#S..#\n#####\n#..E#\n#####"),
        ("1,2,3,4\n0,0,0,1\n1,1,0,0", "...#\n##.."),
        ("row,c0,c1,c2\n0,0,0,0\n1,1,1,0\n2,1,1,0", "...\n##.\n##."),
        ("Maze 10 x 10\n0 0 1\n1 0 0", "..#\n#.."),
        ("Q1\n0 0 1\n\n\n1 0 0", "..#\n#.."),
        ("3 4\n1 5 1 1\n1 9 1 2\n1 1 1 1", "1511\n1912\n1111"),
        ("My map\ntype octile\nheight 2\nwidth 3\nmap\n.S.\n.G.", "type octile\nheight 2\nwidth 3\nmap\n...\n..."),
        ("3 2\n1 2\n3 4\n0 5", "1 2/3 4/0 5"),
        (",2,3\n1,4,6\n7,5,8", "023146758"),
        (",1\n2,3\n\n1,2\n3,", "0123 1230"),
        ("#" * 40 + "\n# level 1\n" + "#" * 40 + "\n3\n1 2 3\n4 0 6\n7 5 8", "123406758"),
        ("#" * 40 + "\n1 2 3 4 0 6 7 5 8\n" + "#" * 40, "123406758"),
        (",4,3\n1,5,6\n2,7,8", "043156278"),
        ("1\t2\t3\n4\t5\t6\n7\t8", "123456780"),
        ("1,2,3,4,5,6,7,8,", "123456780"),
        ("1;2;3;4;;5;6;7;8", "123405678"),
        ("1 2 3\n4 0 6\n7 5 8\n#####", "123406758"),
        ("# 42\n3 # 3\n1 2 3 # 1\n4 0 6\n7 5 8\n#", "123406758"),
        ("# goal\n1 2 3\n4 5 6\n7 8 0\n\n# start\n1 2 3\n4 0 6\n7 5 8", "123406758"),
        ("Puzzle:\n1 2 3\n4 0 6\n7 5 8\nDesired state:\n0 1 2\n3 4 5\n6 7 8", "123406758 012345678"),
    ],
)
def test_a_file_as_people_type_it_equals_the_clean_one(text, clean):
    assert problem_of(text).directory == problem_of(clean).directory


def test_options_overrule_what_a_grid_looks_like(tmp_path):
    def listed(text, options):
        (tmp_path / "grid.txt").write_text(text)
        return solve(problem_of(f'maze "{tmp_path / "grid.txt"}" {options}')).cost

    assert listed("1 1 1\n0 0 1\n0 0 1", "wall=0") == 4
    assert listed("1 2 3\n4 0 5\n7 8 8", "cells=costs") == 18
    assert listed("2 0\n1 3", "") == 2
    assert listed("S#\n#E", "moves=8") is None
    assert listed("S#\n#E", "moves=8 corners=cut") == pytest.approx(2**0.5)


def test_headers_and_row_numbers_are_skipped_and_said():
    clean = problem_of("0,0,0,0,1\n1,1,0,0,0\n1,1,0,1,0").terrain
    for text in (
        "0,1,2,3,4\n0,0,0,0,1\n1,1,0,0,0\n1,1,0,1,0",
        ",0,1,2,3,4\n0,0,0,0,0,1\n1,1,1,0,0,0\n2,1,1,0,1,0",
        "A,B,C,D,E\n.,.,.,.,#\n#,#,.,.,.\n#,#,.,#,.",
    ):
        assert problem_of(text).terrain == clean and "skipped" in " ".join(entry_of(text).choices)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    assert "256 MB" in next(Reader().read_file(tmp_path / "huge.txt")).message
