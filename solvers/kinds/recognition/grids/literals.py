"""Arrays as programs spell them: JSON, Python, C and Java. Nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from solvers.formats.grid import Cell
from solvers.formats.refusals import NoProblem, needs_option, no_form
from solvers.formats.symbols import as_option
from solvers.formats.table import Table
from solvers.formats.text import SAMPLED_LINES, Line, parsed_json, uncommented
from solvers.formats.titles import GOAL_NAME, START_NAME, Captions, read_captions
from solvers.kinds.puzzle.reading.boards import holds_a_board, is_nearly_a_board
from solvers.kinds.recognition.grids.layout import Layout, lay_out
from solvers.kinds.recognition.grids.named_ends import with_plain_ends
from solvers.runtime.errors import InputError, Mend, quoted

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_TOKEN = re.compile(
    r"(?P<row>[\[{(][^\[\]{}()\"'#/=:]*[\]})])|(?P<open>[\[{(])|(?P<close>[\]})])"
    rf"|(?P<name>{_STRING}|\b[A-Za-z_]\w*)(?:\[\w*\])*\s*[=:]|(?P<string>{_STRING})"
    r"|/\*.*?\*/|(?://|#)[^\n]*|[\w.]+(?=\()|(?P<word>[-+.\w]+)",
    re.DOTALL,
)
_NESTED = re.compile(
    r"""[\[{(](\s|(//|#)[^\n]*\n)*[\[{(]|^\s*[\[{]\s*["']|=\s*(new \w+\[\]\s*)?[\[{(]\s*["']"""
    r"""|^\s*\{\s*(\}|//)|\[\s*list\(|=\s*\[[-\d\s,.]+;"""
)
_START, _GOAL = (re.compile(rf"(?<![a-z])({name})", re.IGNORECASE) for name in (START_NAME, GOAL_NAME))
_PRINTED_ROWS = re.compile(r"\s*\[[^\[\]\n]*\],?\s*\n\s*\[")  # each on its line, in no outer brackets
_MAZE_NAME = re.compile(
    "maze|grid|map|level|cost|weight|terrain|tile|cell|world|field|layout|^(data|matrix|arr.*|.)$", re.IGNORECASE
)
_DEEPEST = 50

Named = tuple[str, Any]  # a value, with the name that it was given


class Row(list):
    """A list that knows its line."""

    line = 1


def is_literal(text: str) -> bool:
    return bool(_NESTED.search(text[:20_000])) and not _PRINTED_ROWS.match(text[:20_000])


def is_boards_alone(lines: list[Line]) -> bool:
    """Whether each line is a board in brackets, as a problem list may have them."""
    sample = [line.text.partition("#")[0] for line in uncommented(lines[:SAMPLED_LINES])]
    return all(
        re.match(r"\s*(puzzle\s+)?[\[(]", text) and holds_a_board(re.split(r"\s\w+\s*=", text)[0]) for text in sample
    )


def read_literal(text: str, wanted: str | None, is_a_maze: bool = True) -> Layout:
    """`wanted` names the array to take, where there are several."""
    parsed = parsed_json(text)
    is_source_code = parsed is None
    found = list(_scanned(with_plain_ends(text)) if is_source_code else _named_values(parsed))
    starts = _cells_named(_START, found)
    goals = _cells_named(_GOAL, found)
    has_ends = bool(starts or goals)

    grids = _grids_among(found, wanted)
    _refuse_several(grids)
    layouts = [_layout(name, rows) for name, rows in grids]
    if is_a_maze and not wanted and not has_ends:
        first_name, _ = grids[0]
        _refuse_plain_data(first_name, layouts[0].tables[0])

    if is_source_code and not has_ends:
        captions = _captions_in_code(text)
    else:
        captions = Captions(next(iter(starts), None), tuple(goals))
    return Layout([table for layout in layouts for table in layout.tables], captions)


def _cells_named(role: re.Pattern[str], found: list[Named]) -> list[Cell]:
    return [cell for name, value in found if role.search(name) for cell in _cells(value)]


def _grids_among(found: list[Named], wanted: str | None) -> list[Named]:
    """At least one, each as its rows."""
    grids = []
    for name, value in found:
        if _is_an_end(name) and _cells(value):
            continue
        rows = _rows(value)
        if rows and wanted in (None, name):
            grids.append((name, rows))
    if not grids and wanted:
        raise NoProblem(f"it has no array of rows named {wanted}.")
    if not grids:
        raise no_form("It has no array of rows.")
    wide = [(name, rows) for name, rows in grids if len(rows[0]) > 2]
    return wide or grids  # pairs beside a grid are moves or cells


def _refuse_several(grids: list[Named]) -> None:
    """A file holds one grid, or a start and its goal."""
    names = [name for name, _ in grids]
    is_start_and_goal = len(names) == 2 and any(map(_GOAL.search, names))
    if len(names) == 1 or is_start_and_goal:
        return
    listed = ", ".join(dict.fromkeys(name or "one with no name" for name in names[:10]))
    if len(set(names)) < len(names):  # layer= could not tell them apart
        raise InputError(f"it holds {len(names)} arrays: {listed}. Keep one to a file.")
    mends = (Mend(f"it is {quoted(name)}", f"layer={as_option(name)}") for name in names[:3] if name)
    raise needs_option(f"it holds {len(names)} arrays: {listed}. Keep one, or name it with layer=NAME.", None, *mends)


def _refuse_plain_data(name: str, table: Table) -> None:
    """Numbers under a name such as "prices" would otherwise be searched as a maze of costs."""
    if not name or table.words or _MAZE_NAME.search(name):
        return
    if table.holds_only(0, 1, 2, 3) or is_nearly_a_board(table.texts()):
        return
    mend = Mend("it is one", f"layer={as_option(name)}")
    raise NoProblem(f"its array {quoted(name)} looks like no maze.", None, mend)


def _captions_in_code(text: str) -> Captions:
    """Ends that are no arrays, as in start = Point(1, 2), or in a comment."""
    lines = [Line(number, line) for number, line in enumerate(text[:20_000].split("\n"), 1) if re.search("[a-z]", line)]
    return replace(read_captions(lines), choices=())


def _is_an_end(name: str) -> bool:
    return bool(_START.search(name) or _GOAL.search(name))


def _named_values(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Every list in parsed JSON that holds no objects, and every object that is a cell."""
    if depth > _DEEPEST:
        return
    if isinstance(value, dict) and not _cells(value):
        for key, inner in value.items():
            yield from _named_values(inner, key, depth + 1)
    elif isinstance(value, list) and any(isinstance(inner, dict) or _depth(inner) > 1 for inner in value):
        for inner in value:
            yield from _named_values(inner, name, depth + 1)
    elif isinstance(value, list | dict):
        yield name, value


def _depth(value: Any) -> int:
    depth = 0
    while isinstance(value, list) and value:
        value = value[0]
        depth += 1
    return depth


def _scanned(text: str) -> Iterator[Named]:
    """The same for source code, whose brackets of every sort make lists."""
    stack: list[tuple[str, Row]] = []  # the lists that are still open
    name = ""
    line = 1
    counted_to = 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", counted_to, token.start())
        counted_to = token.start()
        sort = token.lastgroup
        if sort == "name":
            name = token["name"].strip("\"'")
        elif sort == "open":
            stack.append((name, _row_of("", line)))
        elif sort == "row":  # a whole list in one token, which is much faster than a token for each cell
            stack.append((name, _row_of(token["row"][1:-1], line)))
            yield from _close_list(stack)
        elif not stack:
            continue
        elif sort == "close":
            yield from _close_list(stack)
        elif sort == "word":
            stack[-1][1].append(token["word"])
        elif sort == "string":
            stack[-1][1].append(token["string"][1:-1])
    if stack:
        raise InputError("a bracket opened here is never closed. Copy the whole array.", stack[-1][1].line)


def _row_of(inside: str, line: int) -> Row:
    """The list that stands between two brackets."""
    parts = [part.replace(",", " ").split() for part in inside.split(";")]
    has_semicolons = len(parts) > 1  # as between MATLAB's rows
    row = Row(filter(None, parts) if has_semicolons else parts[0])
    row.line = line
    return row


def _close_list(stack: list[tuple[str, Row]]) -> list[Named]:
    """Ends the innermost list. It becomes a row of the list around it, or else is returned as a value."""
    name, row = stack.pop()
    is_a_row = stack and stack[-1][0] == name and _depth(row) == 1
    if is_a_row:
        is_one_string = len(row) == 1 and len(row[0]) > 1 and not row[0][0].isdigit()  # list("#.#")
        stack[-1][1].append(row[0] if is_one_string else row)
        return []
    if len(row) == 1 and isinstance(row[0], list):  # np.array(["…", "…"])
        return [(name, row), (name, row[0])]
    return [(name, row)] if row else []


def _cells(value: Any) -> list[Cell]:
    """One cell or several, as pairs or as objects; nothing for any other value."""
    if isinstance(value, dict):
        keys = (("row", "column"), ("row", "col"), ("r", "c"), ("y", "x"))
        value = next(([value[row], value[column]] for row, column in keys if row in value and column in value), [])
    pairs = value if _depth(value) == 2 else [value]
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        return []
    if not all(re.fullmatch(r"[0-9]{1,9}(\.0*)?", str(number)) for pair in pairs for number in pair):
        return []
    if pairs == [[0, 1], [2, 3]]:  # the goal of a 2×2 puzzle
        return []
    return [(int(float(row)), int(float(column))) for row, column in pairs]


def _rows(value: Any) -> list[Any]:
    """The value as rows; nothing if it is no grid."""
    if not isinstance(value, list) or len(value) < 2:
        return []
    if all(isinstance(row, list) and row for row in value):
        return [] if _is_a_table_of_words(value) else value
    if any(isinstance(item, list | dict) for item in value):
        return []
    side = round(len(value) ** 0.5)
    if _is_a_flat_board(value, side):
        return [value[first : first + side] for first in range(0, len(value), side)]
    return value if _are_drawn_rows(value) else []


def _is_a_table_of_words(rows: list[list[Any]]) -> bool:
    """A maze spells out only a few, such as "wall" and "open"."""
    sample = [cell for row in rows[:20] for cell in row[:20]]
    words = {cell for cell in sample if isinstance(cell, str) and re.search("[a-z]{2}", cell)}
    return len(words) >= 6


def _is_a_flat_board(items: list[Any], side: int) -> bool:
    if side <= 2 or side * side != len(items):
        return False
    tiles = set(map(str, items))
    highest_tile = str(len(items) - 1)
    return len(tiles) == len(items) and highest_tile in tiles


def _are_drawn_rows(items: list[Any]) -> bool:
    """Whether they are strings with a character for each cell, such as "#..#"."""
    if not all(isinstance(item, str) and len(item) > 1 for item in items):
        return False
    is_drawn = len(set(map(len, items))) == 1 or all(re.match(r"\s*[#█%*+|]", item) for item in items)
    has_few_symbols = len(set("".join(items[:50]))) < 16
    are_decimals = re.search(r"\d\.\d", items[0])
    return is_drawn and has_few_symbols and not are_decimals


def _layout(name: str, rows: list[Any]) -> Layout:
    lines = [getattr(row, "line", getattr(rows, "line", 1)) for row in rows]
    if isinstance(rows[0], str):
        return lay_out([Line(number, row) for number, row in enumerate(rows, lines[0])])
    for number, (line, row) in enumerate(zip(lines, rows)):
        if len(row) != len(rows[0]):
            message = f"row {number} of the array has {len(row)} cells, and the first has {len(rows[0])}."
            raise InputError(f"{message} Make every row the same length.", line)
    return Layout([Table.of_rows([list(map(str, row)) for row in rows], lines, name)], Captions())
