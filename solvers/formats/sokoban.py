"""Collections of Sokoban levels: the boards of .xsb and .sok files, with the text between them, and .slc's XML."""

import itertools
import re
from collections import Counter
from typing import NamedTuple

from solvers.formats.text import SAMPLED_LINES, Line
from solvers.runtime.errors import InputError

_ROW = re.compile(r"[ _\-.0-9(]*[#*B][#@+$*.pPbB _\-0-9()|]*")
_PLAIN_ROW = re.compile(r"[ _-]*#[#@+$*. _-]*#[ _-]*")
_EMPTY_ROW = re.compile(r"\s*[-_]+\s*")
_REPEAT = re.compile(r"([0-9]{1,4})(?:\(([^()0-9]*)\)|([^()0-9]))")
_PROPERTY = re.compile(r"[;\s]*([A-Za-z][\w -]{0,30}):\s*(.*)")
_SOLUTION = re.compile(r"[;\s]*(?:best )?solution\b[^:]*(?::(.*))?", re.IGNORECASE)
_MOVES = re.compile(r"[0-9()\[\]*\s]*[lurdLURD][lurdLURD0-9()\[\]*\s]*")
_USUAL = str.maketrans("pPbB-_", "@+$*  ")
_COUNTING = re.compile(r"\W*(level|no|puzzle)?\W*\d*\W*", re.IGNORECASE)
SUFFIXES = (".xsb", ".sok", ".slc")
_LONGEST_TITLE, _MOST_LETTERS, _MOST_NESTED = 80, 1 << 21, 16

Paragraph = list[str]


class Board(NamedTuple):
    title: str  # empty if it has none
    lines: list[Line]
    solution: str = ""  # the shortest that its notes give

    @property
    def key(self) -> str:
        """Its title, unless that only counts, and so changes when a level is inserted."""
        return "" if _COUNTING.fullmatch(self.title) else self.title

    @property
    def rows(self) -> list[str]:
        """In Sokoban's usual symbols, with any repeats written out."""
        text = "|".join(line.text.rstrip().rstrip("|") for line in self.lines)
        return written_out(text).translate(_USUAL).rstrip("|").split("|")


def is_sokoban(lines: list[Line]) -> bool:
    """One of its first boards has floor, one player, and a target for each box."""
    runs = itertools.groupby(lines[:SAMPLED_LINES], lambda line: bool(_PLAIN_ROW.fullmatch(line.text[:500])))
    for level in (Counter("".join(line.text for line in run)) for is_drawn, run in runs if is_drawn):
        has_floor, boxes = any(level[floor] for floor in " _-"), level["$"] + level["*"]
        if has_floor and level["@"] + level["+"] == 1 and 0 < boxes == level["."] + level["*"] + level["+"]:
            return True
    return False


def is_xml(text: str) -> bool:
    return text.lstrip().startswith("<") and "<SokobanLevels" in text[:2000]


def read_xml(text: str) -> list[Board]:
    from defusedxml import ElementTree

    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ValueError, SyntaxError):
        raise InputError("this .slc file is damaged or cut off. Save it again.") from None
    return [
        Board(
            level.get("Id", "")[:_LONGEST_TITLE],
            [Line(1, row.text or "") for row in level.findall("{*}L")] or [Line(1, "")],
        )
        for level in root.findall(".//{*}Level")
    ]


def read_boards(lines: list[Line]) -> list[Board]:
    boards, texts = _boards_and_texts(lines)
    solutions, gaps = zip(*map(_without_solutions, texts))
    titles = _titles([_Gap.of(gap) for gap in gaps])
    return list(map(Board, (title[:_LONGEST_TITLE] for title in titles), boards, solutions[1:]))


def _boards_and_texts(lines: list[Line]) -> tuple[list[list[Line]], list[list[str]]]:
    """There is a text before each board, and one after the last."""
    boards: list[list[Line]] = []
    texts: list[list[str]] = [[]]
    lines = [line for line in lines if not line.text.lstrip().startswith("::")]
    rows = [False, *map(_is_row, lines), False]
    is_within = False
    for line, before, is_row, after in zip(lines, rows, rows[1:], rows[2:]):
        is_mistyped = before and line.text.lstrip().startswith("#")
        is_part = is_row or (is_within and after and bool(is_mistyped or _EMPTY_ROW.fullmatch(line.text)))
        if is_part and not is_within:
            boards.append([])
            texts.append([])
        if is_part:
            boards[-1].append(line)
        else:
            texts[-1].append(line.text.strip())
        is_within = is_part
    kept_boards, kept_texts = [], texts[:1]
    for board, text in zip(boards, texts[1:]):
        if board[1:] or "|" in board[0].text:
            kept_boards.append(board)
            kept_texts.append(text)
        else:  # one line is a rule
            kept_texts[-1] += ["", *text]
    return kept_boards, kept_texts


def _is_row(line: Line) -> bool:
    return bool(_ROW.fullmatch(line.text.rstrip())) and ("#" in line.text or "*" in line.text)


def _without_solutions(text: list[str]) -> tuple[str, list[str]]:
    """The shortest of them, and the other lines."""
    solutions: list[list[str]] = []
    rest, is_within = [], False
    for line in text:
        if heading := _SOLUTION.fullmatch(line):
            solutions.append([heading[1]] if _MOVES.fullmatch(heading[1] or "") else [])
            is_within = True
        elif is_within and _MOVES.fullmatch(line):
            solutions[-1].append(line)
        else:
            rest.append(line)
            is_within = False
    moves = (re.sub(r"[\[\]*\s]", "", "".join(lines)) for lines in solutions if lines)
    return min(moves, key=len, default=""), rest


class _Gap(NamedTuple):
    """The text between two boards."""

    below: list[Paragraph]  # what touches only the board before it
    loose: list[Paragraph]  # what touches both, or neither
    above: list[Paragraph]  # what touches only the next

    @classmethod
    def of(cls, text: list[str]) -> "_Gap":
        paragraphs = [list(lines) for is_text, lines in itertools.groupby(text, bool) if is_text]
        if all(text):
            return cls([], paragraphs, [])
        first, last = (1 if text[0] else 0), len(paragraphs) - (1 if text[-1] else 0)
        return cls(paragraphs[:first], paragraphs[first:last], paragraphs[last:])

    @property
    def whole(self) -> list[Paragraph]:
        return [*self.below, *self.loose, *self.above]


def _titles(gaps: list[_Gap]) -> list[str]:
    """A line `Title: …` comes first, and then a bare line. Loose text lies on the side that the file's ends show."""
    head, tail = gaps[0].whole, gaps[-1].whole
    stated_follow = bool(_stated_title(tail)) or not _stated_title(head)
    bare_follow = bool(_bare_title(tail[:1])) and not _bare_title(head[-1:])
    gaps = [_Gap([], [], head), *gaps[1:-1], _Gap(tail, [], [])][: len(gaps)]
    titles = []
    for before, after in itertools.pairwise(gaps):
        if stated_follow:
            stated = _stated_title(after.below + after.loose)
        else:
            stated = _stated_title((before.loose + before.above)[::-1])
        if bare_follow:
            bare = _bare_title((after.below + after.loose)[:1])
        else:
            bare = _bare_title((before.loose + before.above)[-1:]) or _bare_title(after.below[:1])
        titles.append(stated or bare)
    return titles


def _stated_title(paragraphs: list[Paragraph]) -> str:
    properties = filter(None, map(_PROPERTY.fullmatch, itertools.chain(*paragraphs)))
    return next((found[2] for found in properties if found[1].lower() == "title"), "")


def _bare_title(paragraphs: list[Paragraph]) -> str:
    """If the text is short, and neither notes nor a saved game."""
    lines = [line.strip("; ") for line in itertools.chain(*paragraphs)]
    if len(lines) > 2 or any(_PROPERTY.fullmatch(line) or (line[12:] and _MOVES.fullmatch(line)) for line in lines):
        return ""
    return " ".join(filter(None, lines))


def written_out(text: str) -> str:
    """3# stands for ###, and 2(#-) for #-#-."""
    size = len(text)

    def repeated(found: re.Match[str]) -> str:
        nonlocal size
        times, part = int(found[1]), found[2] or found[3] or ""
        size += times * len(part) - len(found[0])
        if size > _MOST_LETTERS:
            raise InputError("the level's repeats make it larger than the limit.")
        return times * part

    for _ in range(_MOST_NESTED):
        text, count = _REPEAT.subn(repeated, text)
        if not count:
            break
    return text
