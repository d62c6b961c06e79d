"""A spreadsheet of puzzles: a header that names the start's column, then a puzzle a row."""

import re

from solvers.formats.boards import holds_a_board
from solvers.formats.text import Line, delimiter_of, split_cells

_HEADINGS = {
    "start": "start|initial|puzzle|board|state|scramble|tiles",
    "goal": "goal|target|final|end",
    "name": "name|title",
    "expect": "expect|expected",
}
_MOST_TITLE_LINES = 10


def _columns(cells: list[str]) -> dict[str, int]:
    names = [re.sub(r"(?<=.)[ _-]*(state|board|position)$", "", cell.lower()) for cell in cells]
    found = {}
    for role, choices in _HEADINGS.items():
        if heading := next((choice for choice in choices.split("|") if choice in names), None):
            found[role] = names.index(heading)
    return found


def _as_typed(cell: str) -> str:
    """Undo what a spreadsheet does to a board of nine digits that it takes for a number."""
    if re.fullmatch(r"[0-9]{9}[.,]0+|[0-9][.,][0-9]{7,8}[eE]\+0?8", cell):
        return str(round(float(cell.replace(",", "."))))
    return re.sub(r"\D", "", cell) if re.fullmatch(r"[0-9]{3}([., ][0-9]{3}){2}", cell) else cell


def read_sheet(lines: list[Line]) -> list[Line] | None:
    """The rows, rewritten as lines of a problem list; None if this is no such sheet."""
    filled = [line for line in lines if not line.is_empty]
    for place, header in enumerate(filled[:_MOST_TITLE_LINES]):
        if len(header.text) > 10_000 or not re.search(_HEADINGS["start"], header.text.lower()):
            continue
        delimiter = delimiter_of([header]) or (None if " " in header.text.strip() else "\t")
        columns = _columns(split_cells(header, delimiter))
        if "start" not in columns or (delimiter is None and "goal" not in columns):
            continue
        rows = [(line.number, split_cells(line, delimiter)) for line in filled[place + 1 :]]
        values = [
            (
                number,
                {
                    role: cells[at] if role in ("name", "expect") else _as_typed(cells[at])
                    for role, at in columns.items()
                    if at < len(cells)
                },
            )
            for number, cells in rows
        ]
        starts = [row.get("start", "") for _, row in values[:20]]
        if 2 * sum(map(holds_a_board, starts)) > len(starts):
            return [Line(number, _as_list_line(row)) for number, row in values]
    return None


def _as_list_line(row: dict[str, str]) -> str:
    goal = row.get("goal", "")
    named_goal = re.fullmatch("[a-zA-Z-]{5,}", goal)
    options = {"name": row.get("name", "").replace('"', "'"), "expect": row.get("expect"), "goal": named_goal and goal}
    boards = row.get("start", "") + (f" -> {goal}" if goal and not named_goal else "")
    return " ".join([boards, *(f'{key}="{value}"' for key, value in options.items() if value)])
