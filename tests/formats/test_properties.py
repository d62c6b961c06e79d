"""Random problems, written in each text format as people save it, read back the same."""

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from solvers.formats.entries import Entry
from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, Terrain
from solvers.kinds.puzzle.model import Puzzle, usual_goal
from tests.support import problem_of, read

seeded = settings(derandomize=True, max_examples=250, deadline=None, database=None)
pick = st.sampled_from
TITLES = ["", "Floor plan\n", "Maze 1\n\n", "Stage 2, level B\n", "\n\n"]


def saved(draw, text):
    text = text.replace("\n", draw(pick(["\n", "\r\n", "\r"]))) + draw(pick(["", "\n"]))
    return text.encode(draw(pick(["utf-8", "utf-8-sig", "utf-16"])))


def as_table(draw, rows, separators):
    separator = draw(pick(separators))
    quote, margin = (draw(pick(["", '"'])), draw(pick(["", separator]))) if separator.strip(" ") else ("", "")
    lines = [margin + separator.join(f"{quote}{cell}{quote}" for cell in row) + margin for row in rows]
    return "\n".join(lines) + draw(pick(["", "\n", "\n" + margin * 3]))


def grid_of(draw, cells, least=2):
    rows, columns = draw(st.integers(least, 7)), draw(st.integers(least, 7))
    return np.array(draw(st.lists(cells, min_size=rows * columns, max_size=rows * columns))).reshape(rows, columns)


def marked_grid(draw, least=2):
    is_open = grid_of(draw, st.booleans(), least)
    start, goal = (divmod(cell, is_open.shape[1]) for cell in draw(st.permutations(range(is_open.size)))[:2])
    is_open[start] = is_open[goal] = True
    return is_open, start, goal


def written(is_open, start, goal, symbols):
    wall, free, first, last = symbols
    cells = np.where(is_open, free, wall).astype(object)
    cells[start], cells[goal] = first, last
    return cells.tolist()


def assert_same_maze(data, terrain, start, goal, or_asks_for=None):
    (item,) = read(data)
    if or_asks_for and not isinstance(item, Entry):
        assert or_asks_for in item.message
        return
    maze = problem_of(data)
    assert (maze.terrain, maze.start, maze.goals) == (terrain, start, (goal,))


@seeded
@given(st.data())
def test_dotted_grids(data):
    is_open, start, goal = marked_grid(data.draw)
    assume(not (is_open[[0, -1]].all() and is_open[:, [0, -1]].all()))  # that may be a margin
    assume(is_open.sum() > 2)  # with no dot, a space would be an open cell
    symbols = data.draw(pick(["#", "█", "X", "x"])) + "." + data.draw(pick(["SE", "SG", "AB", "se"]))
    text = data.draw(pick(TITLES)) + as_table(
        data.draw, written(is_open, start, goal, symbols), ["", " ", ",", ";", "\t", ", "]
    )
    assert_same_maze(saved(data.draw, text), Terrain.of(is_open), start, goal)


@seeded
@given(st.data())
def test_spaced_grids(data):
    is_open, start, goal = marked_grid(data.draw)
    is_open, start, goal = np.pad(is_open, ((1, 1), (0, 0))), (start[0] + 1, start[1]), (goal[0] + 1, goal[1])
    assume(min(is_open.shape) < 5 or not is_open.all(axis=1).any())  # between whole side walls, an empty line is no row
    lines = ["".join(row) for row in written(is_open, start, goal, "# AB")]
    text = data.draw(pick(TITLES)) + "\n".join(map(data.draw(pick([str, str.rstrip])), lines))
    assert_same_maze(saved(data.draw, text), Terrain.of(is_open), start, goal)


@seeded
@given(st.data())
def test_grids_of_codes(data):
    is_open, start, goal = marked_grid(data.draw, least=3)
    assume(is_open.sum() > 2)
    form = data.draw(pick(["{}", "{:.1f}", "{:.0e}"]))
    rows = written(is_open, start, goal, [form.format(code) for code in (1, 0, 2, 3)])
    text = data.draw(pick(TITLES)) + as_table(data.draw, rows, [" ", ",", ";", "\t"] + [""] * (form == "{}"))
    assert_same_maze(saved(data.draw, text), Terrain.of(is_open), start, goal, or_asks_for="wall=0")


@seeded
@given(st.data())
def test_grids_of_costs(data):
    costs = grid_of(data.draw, pick([0, 0.25, 1, 1.5, 77, 4445])).astype(float)
    assume(costs.shape[1] > 2 or len(costs) < 4)  # else it is a list of points
    costs[0, 0] = costs[-1, -1] = 0.5
    text = data.draw(pick(TITLES)) + as_table(data.draw, costs.tolist(), [" ", ",", ";", "\t"])
    assert_same_maze(saved(data.draw, text), Terrain.of(costs), (0, 0), (len(costs) - 1, len(costs[0]) - 1))


@seeded
@given(st.data())
def test_walls_between_cells(data):
    fences = grid_of(data.draw, pick([0, FENCE_RIGHT, FENCE_BELOW, FENCE_RIGHT | FENCE_BELOW])).astype(np.uint8)
    post, width = data.draw(pick([("+", 2), ("o", 3), ("+", 1)]))
    fences[-1] |= FENCE_BELOW
    fences[:, -1] |= FENCE_RIGHT
    lines = [post + ("-" * width + post) * fences.shape[1]]
    for row in fences:
        lines.append("|" + "".join(" " * width + ("|" if cell & FENCE_RIGHT else " ") for cell in row))
        lines.append(post + "".join(("-" if cell & FENCE_BELOW else " ") * width + post for cell in row))
    fences[-1] ^= FENCE_BELOW
    fences[:, -1] ^= FENCE_RIGHT
    text = data.draw(pick(TITLES)) + "\n".join(lines)
    assert_same_maze(
        saved(data.draw, text), Terrain.of(np.ones(fences.shape), fences), (0, 0), (len(fences) - 1, len(fences[0]) - 1)
    )


@seeded
@given(st.data())
def test_moving_ai_maps(data):
    cells = grid_of(data.draw, pick(".GS@OT"))
    cells[0, 0] = cells[-1, -1] = "."
    text = "type octile\nheight {}\nwidth {}\nmap\n".format(*cells.shape) + "\n".join(map("".join, cells))
    assert_same_maze(
        saved(data.draw, text), Terrain.of(np.isin(cells, list(".GS"))), (0, 0), (len(cells) - 1, len(cells[0]) - 1)
    )


def drawn_puzzle(draw, square):
    rows = draw(st.integers(2, 5))
    columns = rows if square else draw(st.integers(2, 5))
    return Puzzle(rows, columns, *(tuple(draw(st.permutations(range(rows * columns)))) for _ in range(2)))


@seeded
@given(st.data(), pick(["rows", "blocks", "sized"]))
def test_boards_as_rows(data, form):
    puzzle = drawn_puzzle(data.draw, square=form == "sized")
    blank = data.draw(pick(["0", "_", "x", ".", "", str(puzzle.cells)]))
    start, goal = (
        as_table(data.draw, puzzle.as_rows([tile or blank for tile in board]), [separator]).rstrip("\n")
        for separator in [data.draw(pick([",", ";", "\t"] + [" "] * bool(blank)))]
        for board in (puzzle.start, puzzle.goal)
    )
    text = {"rows": start, "blocks": f"{start}\n\n{goal}", "sized": f"# solvable?\n{puzzle.rows}\n{start}"}[form]
    wanted = puzzle.goal if form == "blocks" else usual_goal("blank-last", puzzle.rows, puzzle.columns)
    assert problem_of(saved(data.draw, data.draw(pick(TITLES)) + text)) == Puzzle(
        puzzle.rows, puzzle.columns, puzzle.start, wanted
    )


@seeded
@given(st.data(), pick(["arrows", "lists", "numbered", "sheet"]))
def test_a_board_a_line(data, form):
    puzzle = drawn_puzzle(data.draw, square=form == "numbered")
    assume(puzzle.cells > 4 or form != "numbered")
    start, goal = puzzle.write(puzzle.start), puzzle.write(puzzle.goal)
    line = {
        "arrows": f"{start} -> {goal}",
        "lists": f"{puzzle.as_rows(puzzle.start)} -> {puzzle.as_rows(puzzle.goal)}",
        "numbered": f" 12  {start.replace('/', ' ')}",
        "sheet": f'x;"{goal}";{start}',
    }[form]
    items = read(saved(data.draw, "Notes;Goal;Start\n" * (form == "sheet") + f"{line}\n{line}"), goal=goal)
    assert [item.problem for item in items] == [puzzle, puzzle]


@seeded
@given(st.data())
def test_a_mistyped_board_is_never_a_maze(data):
    puzzle = drawn_puzzle(data.draw, square=False)
    board, cell = list(puzzle.start), data.draw(st.integers(0, puzzle.cells - 1))
    board[cell] = data.draw(st.integers(0, 99) | pick(["o", "1.5", "-3"]))
    items = read(as_table(data.draw, puzzle.as_rows(board), [" ", ",", ";"]))
    assert items and not any(isinstance(item, Entry) and item.problem.kind == "maze" for item in items)


PIECES = [
    *"0123456789#.SEGABx_ ,;\t\n\n\n\"'+-|/=[]()oé█\\",
    *("->", "maze ", "puzzle ", "goal=", "start=", "expect=", "size=", "123456780", "1 2 3", "1e9", "+--+"),
    *("[[", "]]", "{", "}", "│", "─", "┌", "__", "%", "P", "inf", "wall=", "<map ", "cell,E,W,N,S\n", "start: 1 1\n"),
    *("type octile\n", "height 2\nwidth 2\nmap\n", "version 1\n", "start,goal\n"),
]


@settings(seeded, max_examples=3000)
@given(st.lists(pick(PIECES), max_size=30).map("".join) | st.text() | st.binary())
def test_arbitrary_text_gives_a_problem_or_a_clear_error(text):
    items = read(text)
    assert items and all(
        isinstance(item, Entry) or (item.source.startswith("stdin:") and len(item.message) > 15) for item in items
    )
