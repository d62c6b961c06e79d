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
    found = list(_named_values(value) if (value := parsed_json(text)) is not None else _scanned(with_plain_ends(text)))
    starts, goals = (
        [cell for name, value in found if role.search(name) for cell in _cells(value)] for role in (_START, _GOAL)
    )
    grids = [(name, _rows(name, value)) for name, value in found if not (_is_an_end(name) and _cells(value))]
    grids = [(name, rows) for name, rows in grids if rows and wanted in (None, name)]
    grids = [
        (name, rows) for name, rows in grids if len(rows[0]) > 2
    ] or grids  # pairs beside a grid are moves or cells
    if not grids:
        raise NoProblem(f"it has no array of rows named {wanted}.") if wanted else no_form("It has no array of rows.")
    is_pair = len(grids) == 2 and any(_GOAL.search(name) for name, _ in grids)
    if len(grids) > 1 and not is_pair:
        names = ", ".join(dict.fromkeys(name or "one with no name" for name, _ in grids[:10]))
        if len({name for name, _ in grids}) < len(grids):
            raise InputError(f"it holds {len(grids)} arrays: {names}. Keep one to a file.")
        mends = (Mend(f"it is {quoted(name)}", f"layer={as_option(name)}") for name, _ in grids[:3] if name)
        raise needs_option(
            f"it holds {len(grids)} arrays: {names}. Keep one, or name it with layer=NAME.", None, *mends
        )
    layouts = [_layout(name, rows) for name, rows in grids]
    (name, _), table = grids[0], layouts[0].tables[0]
    is_plain_data = name and not (wanted or starts or goals or table.words or _MAZE_NAME.search(name))
    if is_a_maze and is_plain_data and not table.holds_only(0, 1, 2, 3) and not is_nearly_a_board(table.texts()):
        raise NoProblem(
            f"its array {quoted(name)} looks like no maze.", None, Mend("it is one", f"layer={as_option(name)}")
        )
    captions = Captions(next(iter(starts), None), tuple(goals))
    if not starts and not goals and value is None:  # as in start = Point(1, 2), or a comment
        lines = [
            Line(number, line) for number, line in enumerate(text[:20_000].split("\n"), 1) if re.search("[a-z]", line)
        ]
        captions = replace(read_captions(lines), choices=())
    return Layout([table for layout in layouts for table in layout.tables], captions)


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
        value, depth = value[0], depth + 1
    return depth


def _scanned(text: str) -> Iterator[tuple[str, Any]]:
    """The same for source code, whose brackets of every sort make lists."""
    stack: list[tuple[str, Row]] = []
    name, line, counted = "", 1, 0
    for token in _TOKEN.finditer(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token["name"]:
            name = token["name"].strip("\"'")
        elif token["row"] or token["open"]:
            parts = [part.replace(",", " ").split() for part in (token["row"] or "")[1:-1].split(";")]
            row = Row(filter(None, parts) if parts[1:] else parts[0])  # MATLAB parts its rows by semicolons
            row.line = line
            stack.append((name, row))
        elif stack and (token["string"] or token["word"]):
            stack[-1][1].append(token["word"] or token["string"][1:-1])
        if stack and (token["row"] or token["close"]):
            own_name, row = stack.pop()
            is_part = stack and stack[-1][0] == own_name and _depth(row) == 1
            if is_part:
                is_one_string = len(row) == 1 and len(row[0]) > 1 and not row[0][0].isdigit()  # list("#.#")
                stack[-1][1].append(row[0] if is_one_string else row)
            elif row:
                yield own_name, row
                if len(row) == 1 and isinstance(row[0], list):  # np.array(["…", "…"])
                    yield own_name, row[0]
    if stack:
        raise InputError("a bracket opened here is never closed. Copy the whole array.", stack[-1][1].line)


def _cells(value: Any) -> list[Cell]:
    """One cell or several, as pairs or as objects; nothing for any other value."""
    if isinstance(value, dict):
        keys = (("row", "column"), ("row", "col"), ("r", "c"), ("y", "x"))
        value = next(([value[row], value[column]] for row, column in keys if row in value and column in value), [])
    pairs = value if _depth(value) == 2 else [value]
    are_cells = all(isinstance(pair, list) and len(pair) == 2 for pair in pairs)
    are_cells = are_cells and all(re.fullmatch(r"[0-9]{1,9}(\.0*)?", str(number)) for pair in pairs for number in pair)
    return (
        [(int(float(row)), int(float(column))) for row, column in pairs]
        if are_cells and pairs != [[0, 1], [2, 3]]
        else []
    )


def _rows(name: str, value: Any) -> list[Any]:
    """The value as rows; nothing if it is no grid."""
    if not isinstance(value, list) or len(value) < 2:
        return []
    if all(isinstance(row, list) and row for row in value):
        words = [
            cell for row in value[:20] for cell in row[:20] if isinstance(cell, str) and re.search("[a-z]{2}", cell)
        ]
        return value if len(set(words)) < 6 else []
    if any(isinstance(item, list | dict) for item in value):
        return []
    texts, side = list(map(str, value)), round(len(value) ** 0.5)
    if side > 2 and side * side == len(value) and len(set(texts)) == len(value) and str(len(value) - 1) in texts:
        return [value[first : first + side] for first in range(0, len(value), side)]  # a board
    are_strings = all(isinstance(row, str) and len(row) > 1 for row in value)
    is_drawn = len(set(map(len, texts))) == 1 or all(re.match(r"\s*[#█%*+|]", text) for text in texts)
    return (
        value
        if are_strings and is_drawn and len(set("".join(texts[:50]))) < 16 and not re.search(r"\d\.\d", texts[0])
        else []
    )


def _layout(name: str, rows: list[Any]) -> Layout:
    lines = [getattr(row, "line", getattr(rows, "line", 1)) for row in rows]
    if isinstance(rows[0], str):
        return lay_out([Line(number, row) for number, row in enumerate(rows, lines[0])])
    for number, (line, row) in enumerate(zip(lines, rows)):
        if len(row) != len(rows[0]):
            message = f"row {number} of the array has {len(row)} cells, and the first has {len(rows[0])}."
            raise InputError(f"{message} Make every row the same length.", line)
    return Layout([Table.of_rows([list(map(str, row)) for row in rows], lines, name)], Captions())
