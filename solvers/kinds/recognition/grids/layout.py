"""Lines to tables: tells the rows from the titles, sizes and comments around them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from solvers.formats import grid as any_grid
from solvers.formats.refusals import no_form
from solvers.formats.symbols import NUMBER, WALLS, Symbol, is_mark
from solvers.formats.table import Cells, Table
from solvers.formats.text import CELL_ERROR, SAMPLED_LINES, Line, single_spaced
from solvers.formats.titles import Captions, read_captions, states_an_end, words_test
from solvers.kinds.recognition.grids.blocks import Row, ink_of, span_of, tables_of
from solvers.kinds.recognition.grids.sizes import Stated, size_and_ends
from solvers.kinds.recognition.grids.splitting import Splitter, splitter_of

_PRINTED_ROW = re.compile(r"\s*[\[({]+(.*[,\s].*?)[\])}]+[\s,;]*")
_RULE = re.compile(r"[\s|:]*-{3,}[\s|:-]*\|[\s|:-]*|\s*(-{1,9}>|=>|→)\s*")  # under a Markdown header; between boards
_WALL_AMONG_CELLS = re.compile(r"[\s,;]*[\d#SE][\s,;]+[\d#SE](?![a-z])|[#.SE ]*[.SE ][#.SE ]*#\s*$")


class Layout(NamedTuple):
    tables: list[Table]
    captions: Captions
    choices: tuple[str, ...] = ()


def lay_out(lines: list[Line], cells: str | None = None, symbols: Sequence[Symbol] = ()) -> Layout:
    lines = _without_comments([_unbracketed(line) for line in single_spaced(lines)])
    has_words = words_test(lines, symbols)
    filled = [line for line in lines if not line.is_empty]
    if len(filled) > any_grid.LARGEST_SIDE + SAMPLED_LINES:
        any_grid.check_shape(len(filled), len(splitter_of(filled[-1:], "walls")(filled[-1])))

    # Set aside the lines that are no rows: words, rules, the size and the ends.
    apart = _words_and_rules(lines, filled, has_words)
    plain = [line for line in filled if line.number not in apart]
    stated = size_and_ends(plain, cells)
    plain = [line for line in plain if line.number not in stated.lines]
    if not plain:
        raise no_form()

    # Cut the rest into cells, and take back the rows that only a typing mistake set aside.
    split = splitter_of(_typical(plain[:SAMPLED_LINES]), cells)
    set_aside = apart | stated.lines
    rows = {line.number: Row(line, split(line)) for line in lines if line.number not in set_aside}
    body = _without_ornaments([rows[line.number] for line in plain])
    body += _mistyped_rows(filled, apart, rows, body, split)
    rows |= {row.line.number: row for row in body}
    return _layout_of_rows(lines, rows, body, stated)


def _words_and_rules(lines: list[Line], filled: list[Line], has_words: Callable[[Line], bool]) -> set[int]:
    """The numbers of the lines of words, the rules, and the lines that underline either."""
    # In a long file only the ends are searched for titles; one further in is refused as a row.
    near_an_end = {line.number: line for line in filled[:SAMPLED_LINES] + filled[-SAMPLED_LINES:]}
    titles = {number for number, line in near_an_end.items() if has_words(line) or _RULE.fullmatch(line.text[:500])}
    underlines = {
        line.number
        for above, line, below in zip(lines, lines[1:], lines[2:])
        if above.number in titles and _underlines(line, below)
    }
    return titles | underlines


def _mistyped_rows(
    filled: list[Line], apart: set[int], rows: dict[int, Row], body: list[Row], split: Splitter
) -> list[Row]:
    """Those of the lines set apart that belong to the grid after all."""
    strays = [Row(line, split(line)) for line in filled if line.number in apart and _touches(line, rows, apart)]
    return [row for row in strays if _is_a_mistyped_row(row, body)]


def _layout_of_rows(lines: list[Line], rows: dict[int, Row], body: list[Row], stated: Stated) -> Layout:
    """The body makes the tables, and every other filled line is read as a caption."""
    in_body = {row.line.number for row in body}
    around = [line for line in lines if line.number not in in_body and not line.is_empty]
    size = stated.size
    tables, choices = tables_of(lines, rows, {line.number for line in around}, size)
    # A size that gives the width first tells that the ends give the column first.
    x_first = size is not None and size[0] != size[1] and tables[0].shape == size[::-1]
    around.sort(key=lambda line: line.number != stated.size_line)  # read_captions expects the size before the ends
    return Layout(tables, read_captions(around, x_first), choices)


def _underlines(line: Line, below: Line) -> bool:
    return bool(re.fullmatch("={3,}|-{3,}", line.text)) and (below.is_empty or not set(line.text) & set(below.text))


def _unbracketed(line: Line) -> Line:
    """A row as print shows a list."""
    printed = line.cells is None and line.text.lstrip()[:1] in ("[", "(", "{") and _PRINTED_ROW.fullmatch(line.text)
    return Line(line.number, printed[1]) if printed and not set(printed[1]) & set("[]") else line


def _without_comments(lines: list[Line]) -> list[Line]:
    """After numbers, # and a word begin a comment. Around a board any # does, as no board holds one."""
    if len(lines) > 5 * SAMPLED_LINES or not any("#" in line.text and line.cells is None for line in lines):
        return lines
    is_a_board = _is_a_commented_board(lines)
    kept = []
    for line in lines:
        text, hash_sign, comment = line.text.partition("#")
        is_worded = re.search(r"[0-9]\W*$", text[-9:]) and re.search("[a-z]{3}", comment[:200])
        has_a_comment = hash_sign and (is_a_board or is_worded) and not CELL_ERROR.match(f"#{comment}")
        if not has_a_comment:
            kept.append(line)
        elif text.strip(' "'):
            kept.append(Line(line.number, text))
        elif re.search("[a-zA-Z]{3}", comment):  # it may label a start or a goal
            kept.append(line)
    return kept


def _is_a_commented_board(lines: list[Line]) -> bool:
    """Whether the numbers before each # are tiles, and no # is a cell or a wall."""
    parts = [line.text.partition("#") for line in lines]
    numbers = [word for text, _, _ in parts for word in re.findall(r"[0-9]+", text[:2000])]
    widths = {len(re.findall(r'[^\s,;|"]+', line.text[:2000])) for line in lines if not line.is_empty}
    is_rectangle = len(widths) == 1
    has_walls = any(
        _WALL_AMONG_CELLS.match(comment) or re.search(r"\S$", text) for text, _, comment in parts if comment
    )
    # Less a size line, the numbers are the tiles of one board or of two, with or without their blanks.
    are_tiles = len(numbers) > 3 and 3 * len(set(numbers)) > len(numbers) and {"1", "2"} <= set(numbers)
    return are_tiles and not is_rectangle and not has_walls


def _typical(lines: list[Line]) -> list[Line]:
    """Without a first or last line that shares no character with the rest, such as an underline."""
    while len(lines) > 2:
        inner = set("".join(line.text[:300] for line in lines[1:-1])) - {" "}
        odd = [
            line for line in (lines[0], lines[-1]) if not inner & set(line.text) and not re.search(r"[^\W_]", line.text)
        ]
        if not odd:
            break
        lines = [line for line in lines if line not in odd]
    return lines


def _share_like(cells: Cells, grid: Sequence[Row], with_marks: bool = True) -> float:
    """How much of a line is made of what the grid's cells are made of."""
    known = {cell for row in grid[:SAMPLED_LINES] for cell in ink_of(row.cells)}
    is_numeric = any(map(NUMBER.fullmatch, known))
    ink = ink_of(cells)
    alike = (
        cell in known or (with_marks and is_mark(cell)) or bool(NUMBER.fullmatch(cell) if is_numeric else cell in WALLS)
        for cell in ink
    )
    return sum(alike) / max(len(ink), 1)


def _width(grid: Sequence[Row]) -> int:
    return max(span_of(row.cells)[1] for row in grid[:SAMPLED_LINES])


def _without_ornaments(rows: list[Row]) -> list[Row]:
    """An outer line with no word in it is a title only if it has neither the grid's width nor any of its symbols."""
    for edge, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while len(rows) > 1 and not _share_like(rows[edge].cells, _unlike(rows[edge], rows[rest])):
            if span_of(rows[edge].cells)[1] == _width(_unlike(rows[edge], rows[rest])) or "." in rows[edge].cells:
                break
            rows = rows[rest]
    return rows


def _unlike(row: Row, others: list[Row]) -> list[Row]:
    """The other rows, less copies of this one that are as far from the grid's width: a banner has two."""
    sample = others[:SAMPLED_LINES]
    differing = [other for other in sample if other.cells != row.cells]
    return differing if differing and any(map(NUMBER.fullmatch, ink_of(differing[0].cells))) else sample


def _touches(line: Line, rows: dict[int, Row], apart: set[int]) -> bool:
    """Whether a row lies just above or below it, or another line of words that may turn out to be one."""
    beside = (line.number - 1, line.number + 1)
    return any(number in apart or (number in rows and not rows[number].line.is_empty) for number in beside)


def _is_a_mistyped_row(row: Row, grid: list[Row]) -> bool:
    """Whether a line with a word in it belongs to the grid all the same. To drop it would change the maze."""
    width = _width(grid)
    _, end = span_of(row.cells)
    has_the_width = end == width
    is_a_rule = _RULE.fullmatch(row.line.text[:500]) or len(set(row.line.text)) == 1
    if is_a_rule or states_an_end(row.line):
        return False
    if not has_the_width and _begins_with_a_word(row.line):
        return False
    if has_the_width and (_is_a_row_of_letters(row, grid, width) or _is_walled_in(row, grid)):
        return True
    return _share_like(row.cells[:width], grid, with_marks=isinstance(row.cells, list)) > 0.5


def _begins_with_a_word(line: Line) -> bool:
    """As a title does; not after a row's walls or floor."""
    if line.cells is not None or re.match(r"\s*[#.]{2}", line.text):
        return False
    return bool(re.match(r"\W*[^\W\d]{3}", line.text))


def _is_a_row_of_letters(row: Row, grid: list[Row], width: int) -> bool:
    """In a grid of letters, a full row may spell a word by chance."""
    is_lettered = any(cell.isalpha() and not is_mark(cell) for cell in ink_of(grid[0].cells))
    return is_lettered and isinstance(row.cells, str) and len(ink_of(row.cells)) == width


def _is_walled_in(row: Row, grid: list[Row]) -> bool:
    """Whether it has the top wall's symbol at both ends, or else only the grid's symbols around its word."""
    top = grid[0].cells
    if len(set(top)) == 1 and row.cells[0] == row.cells[-1] == top[0]:
        return True
    drawn = [cell for cell in ink_of(row.cells) if not cell.isalnum()]
    return len(drawn) > 1 and _share_like(drawn, grid) == 1
