"""The one test for whether a line is written in words, and what such lines around a grid tell."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from solvers.formats.grid import Cell
from solvers.formats.symbols import COLOUR, SPELT_NUMBERS, Symbol
from solvers.formats.text import FILLER, SAMPLED_LINES, Line
from solvers.runtime.errors import quoted

_LETTERS = re.compile(r"[^\W\d_]{2,}")
_EXAMINED = 500  # characters of a line
_USUAL_CELL_LETTERS = set("xsegab")
_MOST_CELL_LETTERS = 6

START_NAME = r"start(?:ing)?|initial|source|src|entrance|entry|begin"
GOAL_NAME = r"goals?|end(?:ing)?|exits?|target|finish|final|dest(?:ination)?|desired"
_STATED_END = re.compile(
    rf"(?<![a-z])(?:(?P<start>{START_NAME})|{GOAL_NAME})(?:[ _]?(?:position|pos|cell|point|node|state|at|is))*"
    r"[\W_]*(?P<axes>(?:x|y|row|r|column|col|c)\b[a-z\W]{0,15})?(\d{1,9})[^\d.:/-]{1,12}(\d{1,9})(?![,; ]*\d)",
    re.IGNORECASE,
)
_WALL_NAME = "(?:wall|blocked|obstacle)s?"
_STATED_WALL = re.compile(
    rf"(?<![\w.])([01])\W{{0,2}}(?:[=:]|is|are|means)\s*(?:an? )?{_WALL_NAME}|{_WALL_NAME}\s*=\s*([01])\b(?!\s*=)",
    re.IGNORECASE,
)
_WHOLE_NUMBERS = re.compile(r"[\s,;\"()]*(?:[0-9]{1,7}(?:[\s,;\"()]+|\s?[x×]\s?|$)){1,6}")


def words_test(lines: Sequence[Line], symbols: Sequence[Symbol] = ()) -> Callable[[Line], bool]:
    """Tells this file's lines of words from its rows. Letters that its rows are made of form no words.

    Nor do `symbols`, which the user has said are cells.
    """
    sample = [line.text[:_EXAMINED].lower().strip(FILLER) for line in lines[:SAMPLED_LINES] if not line.is_empty]
    lengths = Counter(map(len, sample))
    usual_length = max(lengths, key=lengths.__getitem__, default=0)
    rows_with = Counter(mark for text in sample if len(text) == usual_length for mark in set(text) if mark.isalpha())
    shared = {letter for letter, rows in rows_with.items() if rows > 1}
    letters = _USUAL_CELL_LETTERS | (
        shared if len(shared) <= _MOST_CELL_LETTERS and lengths[usual_length] > 2 else set()
    )
    letters |= {symbol.lower() for symbol in symbols if isinstance(symbol, str)}
    rows_repeating = Counter(run for text in sample for run, n in Counter(_LETTERS.findall(text)).items() if n > 1)
    cell_words = {*SPELT_NUMBERS, "nan", *(run for run, rows in rows_repeating.items() if rows > 1)}

    def has_words(line: Line) -> bool:
        runs = _LETTERS.findall(COLOUR.sub("", line.text[:_EXAMINED].lower()))
        return any(run not in cell_words and len(set(run)) > 1 and not set(run) <= letters for run in runs)

    return has_words


def whole_numbers(line: Line) -> list[int]:
    """The line's numbers, if it holds a few whole ones and nothing else, as a size or a pair of ends does."""
    is_short = len(line.text.strip(FILLER)) < 60 and _WHOLE_NUMBERS.fullmatch(line.text.strip(FILLER))
    return [int(number) for number in re.findall("[0-9]+", line.text)] if is_short else []


def states_an_end(line: Line) -> bool:
    return bool(_STATED_END.search(COLOUR.sub("fill", line.text[:_EXAMINED])))


@dataclass(frozen=True)
class Captions:
    """What the lines around a grid say. Ends are as written; `x_first` tells that the column comes first."""

    start: Cell | None = None
    goals: tuple[Cell, ...] = ()
    x_first: bool = False
    wall: Symbol | None = None
    has_size: bool = False
    line: int = 1  # of the ends
    choices: tuple[str, ...] = ()


def read_captions(lines: Sequence[Line], x_first: bool = False) -> Captions:
    starts: list[Cell] = []
    goals: list[Cell] = []
    numbers, titles, wall, place = list[int](), [], None, 1
    for line in (line for line in lines if not line.is_empty):
        ends, says_wall = list(_STATED_END.finditer(line.text[:_EXAMINED])), _STATED_WALL.search(line.text[:_EXAMINED])
        for end in ends:
            pair, is_turned = (int(end[3]), int(end[4])), (end["axes"] or "r").lower()[0] in "xc"
            (starts if end["start"] else goals).append(pair[::-1] if is_turned else pair)
            x_first = x_first and not end["axes"]
        wall = float(says_wall[1] or says_wall[2]) if says_wall else wall
        numbers += whole_numbers(line)
        place = line.number if ends or whole_numbers(line) else place
        if not (ends or says_wall or whole_numbers(line)):
            titles.append(line)
    if 4 <= len(numbers) <= 6 and not starts and not goals:
        starts, goals = [(numbers[-4], numbers[-3])], [(numbers[-2], numbers[-1])]
    has_size = len(numbers) in (1, 2, 5, 6)
    return Captions(next(iter(starts), None), tuple(goals), x_first, wall, has_size, place, title_choices(titles))


def title_choices(titles: Sequence[Line]) -> tuple[str, ...]:
    if not titles:
        return ()
    first = f"Line {titles[0].number}, {quoted(titles[0].text.strip(FILLER))},"
    return (
        f"{first} and {len(titles) - 1:,} more were skipped as titles."
        if titles[1:]
        else f"{first} was skipped as a title.",
    )
