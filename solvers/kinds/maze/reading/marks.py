"""Which symbols mark a maze's start and goal. A mark occurs once; the usual letters say which is which."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from solvers.formats import symbols as usual
from solvers.formats.grid import Cell
from solvers.formats.refusals import AS_COSTS, needs_option
from solvers.formats.symbols import Symbol, as_option, listed, shown
from solvers.formats.table import Table
from solvers.kinds.hints import Hints
from solvers.kinds.maze.cells import cells_of, ends_of
from solvers.runtime.errors import InputError, Mend

_START_CODE = 2.0
_GOAL_CODE = 3.0
_ENDS = ("start", "goal")
_ByEnd = dict[str, list[Symbol]]


@dataclass(frozen=True)
class Marks:
    symbols: tuple[Symbol, ...] = ()  # all that are open ground for being marks
    start: Cell | None = None
    goals: Sequence[Cell] = ()
    choice: str = ""
    guesses: Mapping[str, str] = field(default_factory=dict)  # by end: why it is in doubt
    replaced: tuple[str, ...] = ()  # the ends whose usual mark yields to a symbol of the options
    visits_all: bool = False  # as Pacman eats every dot

    @functools.cached_property
    def ends(self) -> Sequence[Cell]:
        return ends_of(self.start, self.goals)


def find_marks(table: Table, hints: Hints) -> Marks:
    free = [word for word in table.words if word not in (*hints.named, *hints.ignored, hints.start, hints.goal)]
    usual_marks = _usual_marks(table, free, hints)
    given = _given_marks(table, hints)
    marks = {end: given[end] or usual_marks[end] for end in _ENDS}
    symbols = (*usual_marks["start"], *usual_marks["goal"], *given["start"], *given["goal"])

    guesses = _doubts_of_the_goal(marks["goal"], hints)
    lacking = _the_one_lacking_end(table, marks, hints)
    if lacking and (other := _the_other_mark(table, free, symbols, is_goal=lacking == "goal")):
        marks[lacking] = [other]
        symbols = (*symbols, other)
        guesses[lacking] = _guess(lacking, other)

    is_plain = all(str(mark).upper() in ("S", "A", *usual.GOAL_MARKS) or mark in (2, 3) for mark in symbols)
    told = " and ".join(f"{shown(found[0])} is the {end}" for end, found in marks.items() if found)
    has_dots = marks["goal"] == ["."] and table.count(".") > 1 and not hints.goal_is_placed
    return Marks(
        symbols,
        _the_start(table, marks["start"], hints),
        cells_of(np.argwhere(table.mask(*marks["goal"]))),
        choice="" if is_plain or all(given.values()) else f"{told}.",
        guesses=guesses,
        replaced=tuple(end for end in _ENDS if given[end] and usual_marks[end]),
        visits_all=has_dots and _is_pacman(marks["start"], free),
    )


def _given_marks(table: Table, hints: Hints) -> _ByEnd:
    given: _ByEnd = {end: [] for end in _ENDS}
    for end, symbol in zip(_ENDS, (hints.start, hints.goal)):
        if symbol is None:
            continue
        if not table.count(symbol):
            raise InputError(f"{end}= names {shown(symbol)}, which is not in the grid. Give a symbol, or row,column.")
        given[end].append(symbol)
    return given


def _usual_marks(table: Table, free: list[str], hints: Hints) -> _ByEnd:
    starts, goals = _by_letter(table, free, hints)
    if not starts and not goals and _are_codes(table, hints):
        starts, goals = _by_code(table, hints)
    if not starts and hints.start is None:
        starts = [ice for ice in hints.mechanics.of_role("ice") if ice in usual.START_MARKS and table.count(ice) == 1]
    # The other spelling of a goal that the options name is no mark.
    return {"start": starts, "goal": [goal for goal in goals if str(goal).upper() != str(hints.goal).upper()]}


def _the_one_lacking_end(table: Table, marks: _ByEnd, hints: Hints) -> str | None:
    """Where the other is marked."""
    is_won_by_boxes = bool(hints.mechanics.of_role("target")) and any(
        map(table.count, hints.mechanics.of_role("box", "block"))
    )
    if marks["start"] and not (marks["goal"] or hints.goal_is_placed or is_won_by_boxes):
        return "goal"
    if marks["goal"] and not (marks["start"] or hints.start_is_placed):
        return "start"
    return None


def _doubts_of_the_goal(goals: list[Symbol], hints: Hints) -> dict[str, str]:
    if hints.goal_is_placed or hints.goal is not None:
        return {}
    if len(goals) > 1:  # an e beside an E may be an enemy
        return {"goal": f"Both {listed(goals)} were taken for goals. Write them alike, or add goal=SYMBOL."}
    if hints.ignores_all and set(goals) & set("FT>$"):  # it may be one of the things to ignore, and the exit be gone
        return {"goal": _guess("goal", goals[0])}
    return {}


def _guess(end: str, symbol: Symbol) -> str:
    letter = "S" if end == "start" else "E"
    mend = f"Mark the {end} {letter}, or add {end}=SYMBOL."
    return f"{shown(symbol)} was taken for the {end} only because it occurs once. {mend}"


def _the_start(table: Table, symbols: list[Symbol], hints: Hints) -> Cell | None:
    places = table.places(*symbols)
    if len(places) > 1 and not hints.start_is_placed:
        first, second = (f"{row},{column}" for row, column in places[:2])
        raise InputError(f"there are two starts, at {first} and {second}. Keep one.", table.lines[places[1][0]])
    return next(iter(places), None)


class _Spellings:
    """A grid's words by their names: s and S are both "S", and every green fill is "green"."""

    def __init__(self, table: Table, words: list[str]) -> None:
        self.table = table
        self.by_name: dict[str, list[Symbol]] = {}
        for word in words:
            name = usual.colour_name(word) or word.upper()
            self.by_name.setdefault(name, []).append(word)

    def first(self, names: Sequence[str], least: int, most: float) -> list[Symbol]:
        """The spellings of the first of these names that occurs so often."""
        for name in names:
            symbols = self.by_name.get(name, [])
            if least <= sum(map(self.table.count, symbols)) <= most:
                return symbols
        return []


def _by_letter(table: Table, words: list[str], hints: Hints) -> tuple[list[Symbol], list[Symbol]]:
    """The symbols of the start and of the goals, by the usual letters and colours."""
    spellings = _Spellings(table, words)
    starts = _starts_by_letter(spellings)
    if _is_pacman(starts, words):
        return starts, ["."]

    starts_at_a = bool(starts) and str(starts[0]).upper() == "A"
    letters = "BEG" if starts_at_a else "EGB"
    if single := spellings.first(letters, 1, 1):
        return starts, single
    several = spellings.first(letters, 2, math.inf)
    if several and _has_another_floor(table, words, hints):
        return starts, several
    other = spellings.first((*usual.SINGLE_GOAL_MARKS, "red"), 1, 1)
    has_another_goal = bool(other) or hints.goal_is_placed or hints.goal is not None
    if has_another_goal or not several:
        return starts, other

    name = as_option(several[0])
    raise needs_option(
        f"{shown(several[0])} could be the goals or the floor.",
        table.line_of(several[0]),
        Mend("it marks the goals", f"goal={name}"),
        Mend("it is the floor", f"open={name}", may_hide=True),
    )


def _starts_by_letter(spellings: _Spellings) -> list[Symbol]:
    """A mark that occurs two or three times is still taken, so that the user hears of the second start."""
    has_a_colour_key = spellings.first(["green"], 2, 2) and spellings.first(["red"], 2, 2)
    if has_a_colour_key:  # it stands beside the grid, and shows each colour once more
        return spellings.by_name["green"]
    return (
        spellings.first("S", 1, 3)
        or spellings.first((*usual.START_MARKS, "green"), 1, 1)
        or spellings.first(usual.START_MARKS, 2, 3)
    )


def _has_another_floor(table: Table, words: list[str], hints: Hints) -> bool:
    """Without one, a letter that occurs often may be the floor: E for empty, or G for grass."""
    has_a_plain_word = any(not usual.is_mark(word) and word not in usual.WALLS for word in words)
    return has_a_plain_word or len(table.numbers) > 0 or bool(hints.open)


def _is_pacman(starts: list[Symbol], words: list[str]) -> bool:
    return starts == ["P"] and "." in words and ("" in words or "-" in words)


def _the_other_mark(table: Table, words: list[str], marks: tuple[Symbol, ...], is_goal: bool) -> str | None:
    """With one end marked, a symbol that occurs once and is no usual wall or floor marks the other."""
    spare = {".": "" in words, "X": "#" in words or "█" in words, "x": "#" in words or "█" in words}
    single = [word for word in words if word not in marks and table.count(word) == 1]
    single = [word for word in single if word not in usual.WALLS | usual.FLOORS or (is_goal and spare.get(word))]
    is_enough_left = len(words) + len(table.numbers) - len(marks) > 2 or not usual.LIKELY_WALLS & set(single)
    return single[0] if len(single) == 1 and len(single[0]) == 1 and is_enough_left else None


def _are_codes(table: Table, hints: Hints) -> bool:
    """0 and 1 for ground and walls, 2 for the start and 3 for the end."""
    named = [symbol for symbol in (*hints.named, *hints.ignored, hints.start, hints.goal) if isinstance(symbol, float)]
    if hints.cells == "costs" or not table.holds_only(0, 1, _START_CODE, _GOAL_CODE, *named):
        return False
    return bool(table.count(0.0) or hints.cells or hints.wall or hints.open)


def _by_code(table: Table, hints: Hints) -> tuple[list[Symbol], list[Symbol]]:
    taken = (*hints.named, *hints.ignored, hints.start, hints.goal)
    starts = 0 if _START_CODE in taken else table.count(_START_CODE)
    goals = 0 if _GOAL_CODE in taken else table.count(_GOAL_CODE)
    is_told = (
        hints.cells or hints.start is not None or hints.goal is not None or _START_CODE in taken or _GOAL_CODE in taken
    )
    if max(starts, goals) > 1 and (hints.named or hints.start is not None):
        return [], []  # tile numbers
    if max(starts, goals) > 1 or (starts != goals and not is_told):
        marks = f"{starts} start{'s' if starts != 1 else ''} (2) and {goals} end{'s' if goals != 1 else ''} (3)"
        row = table.places(_START_CODE if starts > 1 or not goals else _GOAL_CODE)[-1][0]
        raise needs_option(
            f"the grid has {marks}, and needs one of each. If these are tile numbers, name the walls with wall=.",
            table.lines[row],
            AS_COSTS,
        )
    return [_START_CODE] * starts, [_GOAL_CODE] * goals
