"""Makes a maze into a level, if any mechanic acts in it."""

import itertools
from collections.abc import Sequence

from solvers.formats.expectations import Solution
from solvers.formats.grid import check_size_of_a_level
from solvers.formats.options import Options, visits_all
from solvers.formats.sokoban import written_out
from solvers.formats.symbols import shown, spelt, symbols_in
from solvers.judge.checker import Unreadable
from solvers.judge.moves import read_moves
from solvers.kinds.level.contents import Contents, Thing
from solvers.kinds.level.model import Level
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.mechanics import NO_MECHANICS, ROLES, Mechanics, Naming, Piece, Pieces
from solvers.runtime.errors import InputError
from solvers.search.directions import spell


def with_mechanics(maze: Maze, options: Options, draft: MazeDraft | None = None) -> Maze | Level:
    mechanics, pieces = (draft.mechanics, draft.pieces) if draft else (NO_MECHANICS, {})
    has_dots = visits_all(options, bool(draft and draft.visits_all))
    if not pieces and not has_dots:
        return maze
    if maze.diagonal:
        raise InputError("a level with mechanics has four moves, as they have no rule for diagonals. Add moves=4.")
    check_size_of_a_level(maze.terrain.open.size)
    dots = [Thing((goal,), "dot") for goal in maze.goals] if has_dots else []
    if has_dots and not maze.goals:
        dots = _on_the_keys(mechanics, pieces)
    present = (naming for naming in mechanics.namings if pieces.get(naming.symbol))
    named = [thing for naming in present for thing in _things_named(naming, pieces[naming.symbol])]
    contents = Contents.of(dots + named, mechanics.spends_keys)
    return Level.of(maze.terrain, maze.start, () if has_dots else maze.goals, contents, maze.name)


def _on_the_keys(mechanics: Mechanics, pieces: Pieces) -> list[Thing]:
    """What makes the player take every key. A dot would count only after the coins, where there are any."""
    has_coins = bool(pieces.keys() & mechanics.of_role("coin"))
    return [
        Thing(piece[:1], "coin" if has_coins else "dot")
        for key in mechanics.of_role("key")
        for piece in pieces.get(key, ())
    ]


def known_solution(problem: Maze | Level, moves: str) -> Solution | None:
    if not moves:
        return None
    try:
        steps = read_moves(written_out(moves), may_be_diagonal=isinstance(problem, Maze) and problem.diagonal)
    except Unreadable as error:
        raise InputError(f"the solution cannot be read: {error}.") from None
    return Solution.replayed(problem, spell(steps).split())


def spare_targets(draft: MazeDraft, options: Options) -> list[str]:
    """A doubt, as a level that has lost a box is only easier to win."""
    mechanics, ignored = draft.mechanics, symbols_in(options.get("ignore", ""))
    boxes, targets = (
        sum(len(draft.pieces.get(symbol, ())) for symbol in symbols)
        for symbols in (mechanics.of_role("box", "block"), mechanics.of_role("target"))
    )
    if boxes >= targets or "*" in ignored or set(mechanics.of_role("target")) <= set(ignored):
        return []
    return [f"There are boxes for only {boxes:,} of the {targets:,} targets. Add a box, or see docs/levels.md."]


def _things_named(naming: Naming, pieces: Sequence[Piece]) -> list[Thing]:
    role = ROLES[naming.role]
    places = [tuple(sorted(piece)) if role.covers else piece[:1] for piece in pieces]
    if role.comes_in_pairs and len(places) != 2:
        name = shown(naming.symbol)
        raise InputError(f"a {role.name} has two ends, and {name} has {len(places):,}. Add or remove one.")
    if not role.is_a_thing:
        places = [tuple(itertools.chain(*places))]
    return [Thing(cells, role.name, naming.number, naming.needs, spelt(naming.symbol)) for cells in places]
