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
    named_symbols = {symbol.lower() for symbol in symbols if isinstance(symbol, str)}
    cell_letters = _USUAL_CELL_LETTERS | _letters_of_rows(sample) | named_symbols
    cell_words = {*SPELT_NUMBERS, "nan", *_repeated_words(sample)}

    def has_words(line: Line) -> bool:
        runs = _LETTERS.findall(COLOUR.sub("", line.text[:_EXAMINED].lower()))
        return any(run not in cell_words and len(set(run)) > 1 and not set(run) <= cell_letters for run in runs)

    return has_words


def _letters_of_rows(texts: list[str]) -> set[str]:
    """The letters that lines of the usual length share. A grid has only a few, and prose has many."""
    lengths = Counter(map(len, texts))
    usual_length = max(lengths, key=lengths.__getitem__, default=0)
    rows = [text for text in texts if len(text) == usual_length]
    rows_with = Counter(mark for row in rows for mark in set(row) if mark.isalpha())
    shared = {letter for letter, count in rows_with.items() if count > 1}
    is_a_grid = len(rows) > 2 and len(shared) <= _MOST_CELL_LETTERS
    return shared if is_a_grid else set()


def _repeated_words(texts: list[str]) -> set[str]:
    """Those that several lines each repeat, as rows repeat a cell such as "wall"."""
    lines_repeating = Counter[str]()
    for text in texts:
        counts = Counter(_LETTERS.findall(text))
        lines_repeating.update(word for word, count in counts.items() if count > 1)
    return {word for word, lines in lines_repeating.items() if lines > 1}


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
    numbers: list[int] = []
    titles: list[Line] = []
    wall = None
    line_of_ends = 1
    for line in lines:
        if line.is_empty:
            continue
        ends = list(_STATED_END.finditer(line.text[:_EXAMINED]))
        says_wall = _STATED_WALL.search(line.text[:_EXAMINED])
        bare_numbers = whole_numbers(line)
        for end in ends:
            if end["start"]:
                starts.append(_cell_of(end))
            else:
                goals.append(_cell_of(end))
            if end["axes"]:  # it names its own order
                x_first = False
        if says_wall:
            wall = float(says_wall[1] or says_wall[2])
        numbers += bare_numbers
        if ends or bare_numbers:
            line_of_ends = line.number
        elif not says_wall:
            titles.append(line)
    if 4 <= len(numbers) <= 6 and not starts and not goals:  # the ends, perhaps after a size
        starts = [(numbers[-4], numbers[-3])]
        goals = [(numbers[-2], numbers[-1])]
    has_size = len(numbers) in (1, 2, 5, 6)
    start = next(iter(starts), None)
    return Captions(start, tuple(goals), x_first, wall, has_size, line_of_ends, title_choices(titles))


def _cell_of(end: re.Match[str]) -> Cell:
    """A stated end's row and column."""
    first = int(end[3])
    second = int(end[4])
    is_column_first = (end["axes"] or "row").lower().startswith(("x", "c"))
    return (second, first) if is_column_first else (first, second)


def title_choices(titles: Sequence[Line]) -> tuple[str, ...]:
    if not titles:
        return ()
    first = f"Line {titles[0].number}, {quoted(titles[0].text.strip(FILLER))},"
    if len(titles) == 1:
        return (f"{first} was skipped as a title.",)
    return (f"{first} and {len(titles) - 1:,} more were skipped as titles.",)
