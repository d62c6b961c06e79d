"""Makes a maze into a level, if any mechanic acts in it."""

from solvers.formats import options as option
from solvers.formats.expectations import Solution
from solvers.formats.grid import Cell, check_size_of_a_level
from solvers.formats.options import Options
from solvers.formats.sokoban import written_out
from solvers.formats.symbols import Symbol, shown, spelt, symbols_in
from solvers.judge.checker import Unreadable
from solvers.judge.moves import read_moves
from solvers.kinds.level.contents import Contents, Thing
from solvers.kinds.level.model import Level
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.mechanics import NO_MECHANICS, Mechanics, Pieces
from solvers.runtime.errors import InputError
from solvers.search.directions import spell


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
    check_size_of_a_level(maze.terrain.open.size)
    dots = [Thing((goal,), "dot") for goal in maze.goals] if has_dots else []
    if has_dots and not maze.goals:
        dots = _on_the_keys(mechanics, pieces)
    contents = _contents(mechanics, pieces, dots)
    return Level.of(maze.terrain, maze.start, () if has_dots else maze.goals, contents, maze.name)


def _on_the_keys(mechanics: Mechanics, pieces: Pieces) -> list[Thing]:
    """What makes the player take every key. A dot would count only after the coins, where there are any."""
    has_coins = bool(pieces.keys() & mechanics.coins)
    return [Thing(piece[:1], "coin" if has_coins else "dot") for key in mechanics.keys for piece in pieces.get(key, ())]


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
        sum(len(draft.pieces.get(symbol, ())) for symbol in symbols) for symbols in (mechanics.boxes, mechanics.targets)
    )
    if boxes >= targets or "*" in ignored or set(mechanics.targets) <= set(ignored):
        return []
    return [f"There are boxes for only {boxes:,} of the {targets:,} targets. Add a box, or see docs/levels.md."]


def _contents(mechanics: Mechanics, pieces: Pieces, dots: list[Thing]) -> Contents:
    def middles(*symbols: Symbol) -> list[Cell]:
        return [piece[0] for symbol in symbols for piece in pieces.get(symbol, ())]

    def covered(*symbols: Symbol) -> list[Cell]:
        return [cell for symbol in symbols for piece in pieces.get(symbol, ()) for cell in piece]

    things = dots + [Thing((cell,), "coin", name=spelt(coin)) for coin in mechanics.coins for cell in middles(coin)]
    keys = mechanics.keys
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
