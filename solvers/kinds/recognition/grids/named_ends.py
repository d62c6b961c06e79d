"""The ways in which source code gives an end, each rewritten as `name = (row, column)`."""

import re

from solvers.formats.titles import GOAL_NAME, START_NAME
from solvers.runtime.errors import InputError

_END = rf"\w*?(?:{START_NAME}|{GOAL_NAME})"
_ROW_AXIS, _AXIS = ("y", "r", "row"), "x|y|r|c|row|col|column"
_VALUE = r"[(\[{]\s*\d+\s*,\s*\d+\s*[)\]}]|\d+"
_TWO_AT_ONCE = re.compile(rf"\b({_END}\w*)\s*,\s*({_END}\w*)\s*=\s*({_VALUE})\s*,\s*({_VALUE})", re.IGNORECASE)
_FIELD = rf"""[."']?({_AXIS})["']?\s*[:=]\s*(\d+)\s*"""
_RECORD = re.compile(rf"""\b({_END}\w*)["']?\s*[=:]\s*[\w ]*[({{]\s*{_FIELD},\s*{_FIELD}[)}}]""", re.IGNORECASE)
_ONE_AXIS = re.compile(rf"\b({_END})[_.]?({_AXIS})\b\s*=?\s*(\d+)", re.IGNORECASE)
_LARGEST_SOURCE = 1 << 20  # characters; in a longer one only the ends of the text are searched


def with_plain_ends(text: str) -> str:
    if len(text) > 2 * _LARGEST_SOURCE:
        head, tail = text[:_LARGEST_SOURCE], text[-_LARGEST_SOURCE:]
        return with_plain_ends(head) + text[_LARGEST_SOURCE:-_LARGEST_SOURCE] + with_plain_ends(tail)
    text = _TWO_AT_ONCE.sub(r"\1 = \3; \2 = \4", text)
    text = _RECORD.sub(lambda found: _assignment(found[1], {found[2]: found[3], found[4]: found[5]}), text)
    axes: dict[str, dict[str, str]] = {}
    for name, axis, value in _ONE_AXIS.findall(text):
        axes.setdefault(name, {})[axis] = value
    return "".join(f"{_assignment(name, values)}; " for name, values in axes.items()) + _ONE_AXIS.sub("", text)


def _assignment(name: str, values: dict[str, str]) -> str:
    rows = [value for axis, value in values.items() if axis.lower() in _ROW_AXIS]
    columns = [value for axis, value in values.items() if axis.lower() not in _ROW_AXIS]
    if len(rows) != 1 or len(columns) != 1:
        raise InputError(f"cannot tell the row and the column of {name}. Write {name} = (ROW, COLUMN).")
    return f"{name} = ({rows[0]}, {columns[0]})"
