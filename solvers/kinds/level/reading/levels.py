"""Makes a maze into a level, if any mechanic acts in it."""

from solvers.formats import options as option
from solvers.formats.grid import Cell
from solvers.formats.mechanics import NO_MECHANICS, Mechanics, Pieces
from solvers.formats.options import Options
from solvers.formats.symbols import Symbol, as_option, shown, spelt, symbols_in
from solvers.kinds.level.contents import Contents, Thing
from solvers.kinds.level.model import Level
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.runtime.errors import InputError


def visits_all(options: Options, usually: bool = False) -> bool:
    choice = option.choice(options, "visit", ("all", "any"))
    return choice == "all" if choice else usually


def with_mechanics(maze: Maze, options: Options, draft: MazeDraft | None = None) -> Maze | Level:
    mechanics, pieces = (draft.mechanics, draft.pieces) if draft else (NO_MECHANICS, {})
    has_dots = visits_all(options, bool(draft and draft.visits_all))
    if not pieces and not has_dots:
        return maze
    if maze.diagonal:
        raise InputError("a level with mechanics has four moves, as they have no rule for diagonals. Add moves=4.")
    dots = [Thing((goal,), "dot") for goal in maze.goals] if has_dots else []
    contents = _contents(mechanics, pieces, dots)
    return Level.of(maze.terrain, maze.start, () if has_dots else maze.goals, contents, maze.name)


def spare_targets(draft: MazeDraft, options: Options) -> list[str]:
    """A doubt, as a level that has lost a box is only easier to win."""
    mechanics, ignored = draft.mechanics, symbols_in(options.get("ignore", ""))
    boxes, targets = (
        sum(len(draft.pieces.get(symbol, ())) for symbol in symbols) for symbols in (mechanics.boxes, mechanics.targets)
    )
    if boxes >= targets or "*" in ignored or set(mechanics.targets) <= set(ignored):
        return []
    mend = f"If that is meant, add ignore={as_option(*ignored, *mechanics.targets)}."
    return [f"There are boxes for only {boxes:,} of the {targets:,} targets, so a target may stay empty. {mend}"]


def _contents(mechanics: Mechanics, pieces: Pieces, dots: list[Thing]) -> Contents:
    def middles(*symbols: Symbol) -> list[Cell]:
        return [piece[0] for symbol in symbols for piece in pieces.get(symbol, ())]

    def covered(*symbols: Symbol) -> list[Cell]:
        return [cell for symbol in symbols for piece in pieces.get(symbol, ()) for cell in piece]

    things = dots + [Thing((cell,), "coin", name=spelt(coin)) for coin in mechanics.coins for cell in middles(coin)]
    keys = list(dict.fromkeys(lock.key for lock in mechanics.locks))
    things += [
        Thing((cell,), "key", number, name=spelt(key)) for number, key in enumerate(keys) for cell in middles(key)
    ]
    for key, door, needs in mechanics.locks:
        things += [
            Thing(tuple(sorted(one)), "door", keys.index(key), needs, spelt(door)) for one in pieces.get(door, ())
        ]
    portals = []
    for symbol in filter(pieces.__contains__, mechanics.portals):
        if len(cells := middles(symbol)) != 2:
            raise InputError(f"a portal has two ends, and {shown(symbol)} has {len(cells):,}. Add or remove one.")
        portals.append((cells[0], cells[1]))
    return Contents.of(
        things,
        mechanics.spends_keys,
        [(cell, move) for symbol, move in mechanics.arrows for cell in covered(symbol)],
        portals,
        covered(*mechanics.ice),
        middles(*mechanics.boxes),
        frozenset(middles(*mechanics.targets)) if mechanics.targets else None,
    )
