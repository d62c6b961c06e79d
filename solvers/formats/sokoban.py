"""Collections of Sokoban levels, as .xsb and .sok files have them: boards, with titles and notes between them."""

import itertools
import re
from collections import Counter
from typing import NamedTuple

from solvers.formats.grid import LARGEST_SIDE
from solvers.formats.text import SAMPLED_LINES, Line
from solvers.runtime.errors import InputError

_ROW = re.compile(r"[ _\-.0-9(]*[#*B][#@+$*.pPbB _\-0-9()|]*")
_PLAIN_ROW = re.compile(r"[ _-]*#[#@+$*. _-]*#[ _-]*")
_EMPTY_ROW = re.compile(r"\s*[-_]+\s*")
_REPEAT = re.compile(r"([0-9]{1,4})(?:\(([^()0-9]*)\)|([^()0-9]))")
_PROPERTY = re.compile(r"[;\s]*([A-Za-z][\w -]{0,30}):\s*(.*)")
_MOVES = re.compile(r"[lurdLURD0-9()\[\]*\s]{12,}")
_USUAL = str.maketrans("pPbB-_", "@+$*  ")
_LONGEST_TITLE, _MOST_LETTERS = 80, 1 << 21


class Board(NamedTuple):
    title: str  # empty if it has none
    lines: list[Line]

    @property
    def rows(self) -> list[str]:
        """In Sokoban's usual symbols, with any repeats written out."""
        rows = [row for line in self.lines for row in _written_out(line.text.rstrip()).rstrip("|").split("|")]
        return [row.translate(_USUAL) for row in rows]


def is_sokoban(lines: list[Line]) -> bool:
    """One of its first boards has floor, one player, and a target for each box."""
    runs = itertools.groupby(lines[:SAMPLED_LINES], lambda line: bool(_PLAIN_ROW.fullmatch(line.text[:500])))
    for level in (Counter("".join(line.text for line in run)) for is_drawn, run in runs if is_drawn):
        has_floor, boxes = any(level[floor] for floor in " _-"), level["$"] + level["*"]
        if has_floor and level["@"] + level["+"] == 1 and 0 < boxes == level["."] + level["*"] + level["+"]:
            return True
    return False


def read_boards(lines: list[Line]) -> list[Board]:
    boards: list[list[Line]] = []
    texts: list[list[str]] = [[]]  # before each board, and after the last
    for before, line, after in zip([None, *lines], lines, [*lines[1:], None]):
        is_within = bool(boards) and not texts[-1]
        is_mistyped = _is_row(before) and _is_row(after) and line.text.lstrip().startswith("#")
        if _is_row(line) or (is_within and (is_mistyped or (_EMPTY_ROW.fullmatch(line.text) and _is_row(after)))):
            if not is_within:
                boards.append([])
                texts.append([])
            boards[-1].append(line)
        elif not line.text.lstrip().startswith("::"):
            texts[-1].append(line.text.strip())
    titles_follow = bool(_stated_title(texts[-1]))
    found = [
        Board((_stated_title(after if titles_follow else before) or _title_line(before))[:_LONGEST_TITLE], board)
        for board, before, after in zip(boards, texts, texts[1:])
    ]
    return [board for board in found if board.lines[1:] or "|" in board.lines[0].text]  # one line is a rule


def _is_row(line: Line | None) -> bool:
    return bool(line and _ROW.fullmatch(line.text.rstrip()) and ("#" in line.text or "*" in line.text))


def _stated_title(text: list[str]) -> str:
    properties = filter(None, map(_PROPERTY.fullmatch, text))
    return next((found[2] for found in properties if found[1].lower() == "title"), "")


def _title_line(text: list[str]) -> str:
    """The last paragraph before a board, if it is short and is no note on the board before."""
    paragraphs = [list(lines) for is_text, lines in itertools.groupby(text, bool) if is_text]
    last = [line.strip("; ") for line in paragraphs[-1]] if paragraphs else []
    if len(last) > 2 or any(_PROPERTY.fullmatch(line) or _MOVES.fullmatch(line) for line in last):
        return ""
    return " ".join(filter(None, last))


def _written_out(text: str) -> str:
    """3# stands for ###, and 2(#-) for #-#-."""
    while found := _REPEAT.search(text):
        text = (
            text[: found.start()]
            + min(int(found[1]), LARGEST_SIDE + 1) * (found[2] or found[3] or "")
            + text[found.end() :]
        )
        if len(text) > _MOST_LETTERS:
            raise InputError("the level's repeats make it larger than the limit.")
    return text
