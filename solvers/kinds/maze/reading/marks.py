"""Which symbols mark a maze's start and goal. A mark occurs once; the usual letters say which is which."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from solvers.formats import symbols as usual
from solvers.formats.grid import Cell
from solvers.formats.hints import Hints
from solvers.formats.refusals import AS_COSTS, needs_option
from solvers.formats.symbols import Symbol, as_option, listed, shown
from solvers.formats.table import Table
from solvers.kinds.maze.cells import cells_of, ends_of
from solvers.runtime.errors import InputError

_START_CODE, _GOAL_CODE = 2.0, 3.0


@dataclass(frozen=True)
class Marks:
    symbols: tuple[Symbol, ...] = ()  # all that are open ground for being marks
    start: Cell | None = None
    goals: Sequence[Cell] = ()
    choice: str = ""
    guesses: Mapping[str, str] = field(default_factory=dict)  # by end: why it is in doubt
    visits_all: bool = False  # as Pacman eats every dot

    @functools.cached_property
    def ends(self) -> Sequence[Cell]:
        return ends_of(self.start, self.goals)


def find_marks(table: Table, hints: Hints) -> Marks:
    for name, symbol in (("start", hints.start), ("goal", hints.goal)):
        if symbol is not None and not table.count(symbol):
            raise InputError(f"{name}= names {shown(symbol)}, which is not in the grid. Give a symbol, or row,column.")
    free = [word for word in table.words if word not in (*hints.named, *hints.ignored, hints.start, hints.goal)]
    starts, goals = _by_letter(table, free, hints)
    if not starts and not goals and _are_codes(table, hints):
        starts, goals = _by_code(table, hints)
    start, goal = ([] if end is None else [end] for end in (hints.start, hints.goal))
    if goal:  # its other spelling is then no mark
        goals = [other for other in goals if str(other).upper() != str(goal[0]).upper()]
    marks = (*starts, *goals, *start, *goal)
    starts, goals = start or starts, goal or goals

    has_start, has_goal = bool(starts) or hints.start_is_placed, bool(goals) or hints.goal_is_placed
    guesses = {}
    is_won_by_boxes = bool(hints.mechanics.targets) and any(map(table.count, hints.mechanics.boxes))
    if (
        has_start != has_goal
        and not (has_start and is_won_by_boxes)
        and (starts or goals)
        and (other := _the_other_mark(table, free, marks, has_start))
    ):
        (goals if has_start else starts).append(other)
        marks += (other,)
        end = "goal" if has_start else "start"
        guesses[end] = _guess(end, other)
    elif hints.ignores_all and not goal and not hints.goal_is_placed and set(goals) & set("FT>$"):
        guesses["goal"] = _guess("goal", goals[0])  # it may be one of the things to ignore, and the exit be gone
    if len(goals) > 1 and not hints.goal_is_placed:  # an e beside an E may be an enemy
        capital = max(map(str, goals), key=str.isupper)
        guesses["goal"] = f"Both {listed(goals)} were taken for goals. Write them alike, or add goal={capital}."
    places = table.places(*starts)
    if len(places) > 1 and not hints.start_is_placed:
        first, second = (f"{row},{column}" for row, column in places[:2])
        raise InputError(f"there are two starts, at {first} and {second}. Keep one.", table.lines[places[1][0]])
    is_plain = all(str(mark).upper() in ("S", "A", *usual.GOAL_MARKS) or mark in (2, 3) for mark in marks)
    told = [f"{shown(found[0])} is the {end}" for end, found in (("start", starts), ("goal", goals)) if found]
    choice = "" if is_plain or (start and goal) else " and ".join(told) + "."
    eats_all = _is_pacman(starts, free) and goals == ["."] and table.count(".") > 1 and not hints.goal_is_placed
    return Marks(marks, next(iter(places), None), cells_of(np.argwhere(table.mask(*goals))), choice, guesses, eats_all)


def _guess(end: str, symbol: Symbol) -> str:
    letter = "S" if end == "start" else "E"
    return (
        f"{shown(symbol)} was taken for the {end} only because it occurs once. Mark the {end} {letter}, or add "
        f"{end}={as_option(symbol)}."
    )


def _by_letter(table: Table, words: list[str], hints: Hints) -> tuple[list[Symbol], list[Symbol]]:
    spellings: dict[str, list[Symbol]] = {}
    for word in words:
        spellings.setdefault(usual.colour_name(word) or word.upper(), []).append(word)

    def count(name: str) -> int:
        return sum(map(table.count, spellings.get(name, ())))

    def first_single(*names: str) -> list[Symbol]:
        return next((spellings[name] for name in names if count(name) == 1), [])

    starts = first_single(*usual.START_MARKS, "green") or next((spellings[n] for n in "SA" if 1 < count(n) < 4), [])
    if 1 < count("S") < 4:
        starts = spellings["S"]
    if count("green") == 2 and count("red") == 2:  # as where a key to the colours stands beside the grid
        starts = spellings["green"]
    letters = "BEG" if starts and str(starts[0]).upper() == "A" else "EGB"
    goals = first_single(*letters)
    ground = [word for word in words if not usual.is_mark(word) and word not in usual.WALLS]
    if _is_pacman(starts, words):
        return starts, ["."]
    if not goals and (ground or len(table.numbers) or hints.open):  # else the letter is the ground itself
        goals = next((spellings[letter] for letter in letters if count(letter)), [])
    return starts, goals or first_single(*usual.SINGLE_GOAL_MARKS, "red")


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
    starts, goals = (0 if code in taken else table.count(code) for code in (_START_CODE, _GOAL_CODE))
    is_told = (
        hints.cells or hints.start is not None or hints.goal is not None or _START_CODE in taken or _GOAL_CODE in taken
    )
    if max(starts, goals) > 1 and (hints.named or hints.start is not None):
        return [], []  # tile numbers
    if max(starts, goals) > 1 or (starts != goals and not is_told):
        marks = f"{starts} start{'s' if starts != 1 else ''} (2) and {goals} end{'s' if goals != 1 else ''} (3)"
        row = table.places(_START_CODE if starts > 1 or not goals else _GOAL_CODE)[-1][0]
        raise needs_option(
            f"the grid has {marks}, and needs one of each. If these are tile numbers, name the walls with wall=. "
            + AS_COSTS,
            table.lines[row],
        )
    return [_START_CODE] * starts, [_GOAL_CODE] * goals
