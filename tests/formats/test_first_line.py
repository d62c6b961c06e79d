"""A maze's file may state its own options."""

import pytest

import solvers
from solvers.kinds.reading.reader import Reader

STATED = "# maze cells=costs start=0,0 goal=1,2 moves=8 rules=cs188\n1,1,0\n1,1,1\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_files_options_win_over_the_batchs_and_lose_to_a_lines(tmp_path, encoding):
    (tmp_path / "maze.csv").write_text(STATED, encoding, newline="\r\n")
    (tmp_path / "list.txt").write_text("maze maze.csv\nmaze maze.csv moves=4 goal=1,1 rules=cs50\n")
    entries = Reader(shared={"moves": "4", "wall": "1", "ties": "name"}).read_file(tmp_path / "list.txt")
    found = [(e.problem.diagonal, e.problem.goals, e.problem.search_rules.preset, e.origin.is_query) for e in entries]
    assert found == [(True, ((1, 2),), "cs188", False), (False, ((1, 1),), "cs50", True)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("moves=8", "expect=3", ":1: .*first line has no option"),
        ("moves=8", "moves=5", ":1: .*moves= cannot be"),
        ("1,1,1", "1,-1,1", ":3: .*negative"),
    ],
)
def test_a_fault_in_a_file_with_options_is_told_with_its_line(old, new, message):
    with pytest.raises(ValueError, match=message):
        solvers.parse(STATED.replace(old, new))


def test_a_list_may_begin_with_a_maze_that_is_commented_out():
    assert len(solvers.parse("# maze random size=9x9\nmaze random size=5x5")) == 1
