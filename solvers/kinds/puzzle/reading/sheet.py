"""Puzzles under headings: a spreadsheet with a puzzle a row, or a board each after "Start:" and "Goal:"."""

import re
from collections.abc import Iterator

from solvers.formats.text import SAMPLED_LINES, Line, delimiter_of, split_cells, uncommented
from solvers.kinds.puzzle.reading.boards import holds_a_board
from solvers.runtime.errors import InputError

_START = re.compile("start|initial|current|scramble|from", re.IGNORECASE)
_GOAL = re.compile("goal|target|final|finish|desired|solved|^end|^to$", re.IGNORECASE)
_OTHERS = {"name": ("name", "title"), "expect": ("expect", "expected")}
_MOST_TITLE_LINES = 10
_SAMPLED_ROWS = 20


def read_sheet(lines: list[Line]) -> list[Line] | None:
    """The rows, rewritten as lines of a problem list; None if this is no such sheet."""
    filled = uncommented(lines)
    if pair := _labelled_pair(filled):
        return [pair]
    for place, header in enumerate(filled[:_MOST_TITLE_LINES]):
        if re.search(r"\w=\S|^\s*(puzzle|maze|graph) \S*(random|\.)|^\s*graph .*(->|--)", header.text[:1000]):
            return None  # a problem list
        if not _may_be_a_header(header.text):
            continue
        delimiter = delimiter_of([header])
        headings = list(split_cells(header, delimiter))
        body = filled[place + 1 :]
        if sum(map(bool, headings)) < 2 and _is_above_a_header(body):
            continue  # a title, which a spreadsheet filled up with empty cells
        if len(headings) < 2 or (delimiter is None and not _names_both_ends(header.text)):
            continue  # a title: words between spaces are headings only if they name both ends
        sample = [cells for _, cells in _rows(body[:SAMPLED_LINES], delimiter)][:_SAMPLED_ROWS]
        if sample and len(sample[0]) >= len(headings) - 1 and (columns := _columns(headings, sample, header)):
            return [Line(number, _as_list_line(cells, columns)) for number, cells in _rows(body, delimiter)]
    return None


def _may_be_a_header(text: str) -> bool:
    """It has a word in it. An x is no letter here, as it may be the blank."""
    return len(text) <= 10_000 and bool(re.search("[a-wyzA-WYZ]{2}", text)) and not holds_a_board(text)


def _names_both_ends(text: str) -> bool:
    return bool(_START.search(text) and _GOAL.search(text))


def _is_above_a_header(lines: list[Line]) -> bool:
    return bool(lines) and not re.search(r"\d\W*\d\W*\d\W*\d\W*\d", lines[0].text[:1000])


def _labelled_pair(lines: list[Line]) -> Line | None:
    texts = [line.text.strip() for line in lines[-4:]]
    pair = re.fullmatch(r"(?:.*\n)*?([a-z ]+):\s*(.+)\n([a-z ]+):\s*(.+)", "\n".join(texts)[:2000], re.IGNORECASE)
    if not pair or len(lines) > 6 or not (holds_a_board(pair[2]) and holds_a_board(pair[4])):
        return None
    if any(map(holds_a_board, [*(line.text for line in lines[:-4]), *pair.string[: pair.start(1)].splitlines()])):
        return None  # more boards stand above
    if _START.search(pair[1]) and _GOAL.search(pair[3]):
        return Line(lines[0].number, f"{pair[2]} -> {pair[4]}")
    if _GOAL.search(pair[1]) and _START.search(pair[3]):
        return Line(lines[0].number, f"{pair[4]} -> {pair[2]}")
    return None


def _rows(lines: list[Line], delimiter: str | None) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may hold a board's rows on several lines."""
    open_row = None
    for line in lines:
        row = Line(open_row.number, f"{open_row.text}/{line.text}") if open_row else line
        open_row = row if row.text.count('"') % 2 and line.number - row.number < 200 else None
        if not open_row:
            yield row.number, list(split_cells(row, delimiter))
    if open_row:
        yield open_row.number, list(split_cells(open_row, delimiter))


def _columns(headings: list[str], rows: list[list[str]], header: Line) -> dict[str, int]:
    """The boards' columns are known by their content; the headings tell the start from the goal."""
    boards = [column for column, heading in enumerate(headings) if _holds_boards(rows, column, heading)]
    if not boards:
        return {}
    starts = [column for column in boards if _START.search(headings[column])]
    goals = _headed_as_goals(headings, boards, starts)
    # Where the headings do not tell, the start comes first.
    unnamed = [column for column in boards if column not in starts + goals]
    if not starts:
        starts = unnamed[:1]
    if not goals:
        goals = [column for column in unnamed if column not in starts]
    if len(starts) != 1 or len(set(goals) & set(boards)) > 1:
        raise InputError(
            "cannot tell which columns hold the start and the goal. Head them start and goal.", header.number
        )
    columns = {"start": starts[0], **_option_columns(headings)}
    if goals:
        columns["goal"] = goals[0]
    return columns


def _holds_boards(rows: list[list[str]], column: int, heading: str) -> bool:
    """Whether at least half of the column's filled cells do."""
    cells = [_as_typed(row[column]) for row in rows if column < len(row) and row[column]]
    is_headed_as_a_board = _START.search(heading) or _GOAL.search(heading)
    shortest = 4 if is_headed_as_a_board else 8  # 1234 may be an id
    boards = [cell for cell in cells if len(cell) >= shortest and holds_a_board(cell)]
    return bool(cells) and 2 * len(boards) >= len(cells)


def _headed_as_goals(headings: list[str], boards: list[int], starts: list[int]) -> list[int]:
    """The columns whose headings name a goal, with those that hold boards first."""
    goals = [column for column, heading in enumerate(headings) if _GOAL.search(heading) and column not in starts]
    goals.sort(key=lambda column: column not in boards)
    if goals and goals[0] not in boards and not re.fullmatch("goal|target", headings[goals[0]], re.IGNORECASE):
        return []  # such as "solved in"
    return goals


def _option_columns(headings: list[str]) -> dict[str, int]:
    """The columns that become name= and expect=."""
    columns = {}
    for column, heading in enumerate(headings):
        for option, spellings in _OTHERS.items():
            if heading.lower() in spellings:
                columns[option] = column
    return columns


def _as_typed(cell: str) -> str:
    """Undo what a spreadsheet does to a board of nine digits that it takes for a number."""
    if re.fullmatch(r"[0-9]{9}[.,]0+|[0-9][.,][0-9]{7,8}[eE]\+0?8", cell):
        return str(round(float(cell.replace(",", "."))))
    return re.sub(r"\D", "", cell) if re.fullmatch(r"[0-9]{3}([., ][0-9]{3}){2}", cell) else cell


def _as_list_line(cells: list[str], columns: dict[str, int]) -> str:
    row = {role: cells[column].replace('"', "'") for role, column in columns.items() if column < len(cells)}
    boards = [_as_typed(row.pop("start", "")), *filter(None, [_as_typed(row.pop("goal", ""))])]
    return " ".join([" -> ".join(boards), *(f'{key}="{value}"' for key, value in row.items() if value)])
