"""The lines that describe a problem instead of holding one: a kind with `random`, and `hunt`."""

import dataclasses
import math
import re
from collections.abc import Iterator

from solvers.formats import options as option
from solvers.formats.ends import goal_board
from solvers.formats.entries import MOST_PROBLEMS, BatchTooLarge, GraphDraft, MazeDraft
from solvers.formats.options import Options
from solvers.hunt.model import FOXES, MOST_SWEPT_VALUES, RABBITS, Hunt, Rules, Weights
from solvers.maze import model as maze_model
from solvers.puzzle import model as puzzle_model
from solvers.search.errors import InputError

GENERATORS = ("dfs", "prim", "kruskal", "wilson", "scatter", "terrain")
_MOST_SCRAMBLE_MOVES = 10_000_000
_SWEEPABLE = ("size", "bushes", "distance", "rounds", "fox")
HUNT_OPTIONS = (*_SWEEPABLE, "games", "seed", "rabbit", "name", *(f"weight-{name}" for name in Weights._fields))


def _seeds(options: Options) -> range:
    first, count = (
        option.whole_number("seed", options.get("seed", "0")),
        option.whole_number("count", options.get("count", "1"), 1),
    )
    if count > MOST_PROBLEMS:
        raise BatchTooLarge
    return range(first, first + count)


def random_puzzles(options: Options, goal: str | None) -> Iterator[tuple[puzzle_model.Puzzle, str]]:
    """Each puzzle, and a note on how it was made."""
    rows, columns = option.shape(options.get("size", "3x3"))
    puzzle_model.check_shape(rows, columns)
    moves = option.whole_number("moves", options["moves"]) if "moves" in options else None
    if moves and moves > _MOST_SCRAMBLE_MOVES:
        raise InputError(
            f"moves={moves} is past the limit of {_MOST_SCRAMBLE_MOVES:,}. Leave it out for a fully random board."
        )
    how = (
        "Drawn at random from all solvable boards"
        if moves is None
        else f"Scrambled from the goal by {moves:,} random moves"
    )
    board = goal_board(goal or "blank-last", rows, columns)
    for seed in _seeds(options):
        yield puzzle_model.random_puzzle(rows, columns, board, seed, moves), f"{how}, with seed {seed}."


def random_mazes(options: Options) -> Iterator[tuple[MazeDraft, str]]:
    """Each maze, and its name."""
    rows, columns = option.shape(options.get("size", "21x21"))
    maze_model.check_shape(rows, columns)
    generator = option.choice(options, "generator", GENERATORS) or "dfs"
    carves = generator not in ("scatter", "terrain")
    if carves and (min(rows, columns) < 3 or max(rows, columns) < 5):
        raise InputError("a carved maze needs a size of at least 3x5, with its outer wall.")
    for name, applies in (("loops", carves), ("density", generator == "scatter")):
        if name in options and not applies:
            raise InputError(f"{name}= does not apply to generator={generator}. Leave it out.")
    loops = option.number("loops=", options.get("loops", "0"), 0, 1)
    density = option.number("density=", options.get("density", "0.25"), 0, 1)
    seeds = _seeds(options)

    from solvers.maze import generators  # loads Numba, which other input can do without

    for seed in seeds:
        start, goal = (0, 0), (rows - 1, columns - 1)
        if carves:
            costs = generators.carved(generator, rows, columns, seed, loops)
            start, goal = (1, 1), ((rows - 1) // 2 * 2 - 1, (columns - 1) // 2 * 2 - 1)
        elif generator == "terrain":
            costs = generators.hilly(rows, columns, seed)
        else:
            costs = generators.scattered(rows, columns, seed, density)
            named = [cell for end in ("start", "goal") if end in options for cell in option.cells(end, options[end])]
            for row, column in (start, goal, *named):  # clear a little room, so that an end is seldom walled in
                costs[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = True
        extras = "".join(f" {name} {options[name]}" for name in ("loops", "density") if name in options)
        name = f"{generator} {rows}x{columns}{extras} seed {seed}"
        note = f"Made by the {generator} generator, with seed {seed}."
        yield MazeDraft(maze_model.Terrain.of(costs), (note,), start, (goal,)), name


def random_graphs(options: Options) -> Iterator[tuple[GraphDraft, str]]:
    """Each graph, and its name."""
    size, seeds = option.whole_number("size", options.get("size", "8")), _seeds(options)

    from solvers.graph import generator  # loads networkx, which other input can do without

    for seed in seeds:
        network, note = generator.exam_network(size, seed), f"Drawn at random, with seed {seed}."
        yield GraphDraft(network, (note,), generator.START, (generator.GOAL,)), f"graph of {size} seed {seed}"


def read_hunt(options: Options) -> Hunt:
    def listed(name: str) -> list[str]:
        return list(dict.fromkeys(part.strip().lower() for part in options[name].split(",")))

    def value(name: str, text: str) -> object:
        if name == "fox":
            return option.choice({name: text or "?"}, name, FOXES)
        if name == "size":
            if len(set(sides := option.shape(text))) > 1:
                raise InputError(f"a hunt's field is square, not {text}. Give one side, such as size=25.")
            return sides[0]
        if re.fullmatch("0[0-9]+", text):
            raise InputError(f"a comma in {name}= makes a sweep. Write a large number without one.")
        return option.whole_number(name, text, 0 if name == "bushes" else 1)

    values = {
        name: list(dict.fromkeys(value(name, text) for text in listed(name))) for name in _SWEEPABLE if name in options
    }
    swept = [name for name, choices in values.items() if len(choices) > 1]
    if len(swept) > 1:
        raise InputError(f"a hunt sweeps one option, not {' and '.join(swept)}. Give each sweep a line of its own.")
    count = len(values[swept[0]]) if swept else 1
    if count > MOST_SWEPT_VALUES:
        raise InputError(f"a sweep of {count} values is past the limit of {MOST_SWEPT_VALUES}.")
    chosen: list[dict] = [
        {name: choices[place % len(choices)] for name, choices in values.items()} for place in range(count)
    ]
    rabbits = (
        [option.choice({"rabbit": text or "?"}, "rabbit", RABBITS) for text in listed("rabbit")]
        if "rabbit" in options
        else RABBITS
    )
    weights = {name: options[f"weight-{name}"] for name in Weights._fields if f"weight-{name}" in options}
    hunt = Hunt(
        tuple(Rules(**setting) for setting in chosen),
        swept[0] if swept else "",
        tuple(rabbit for rabbit in RABBITS if rabbit in rabbits),
        Weights(**{name: option.number(f"weight-{name}=", text, -math.inf) for name, text in weights.items()}),
        option.whole_number("games", options.get("games", str(Hunt.games)), 1),
        option.whole_number("seed", options.get("seed", "0")),
    )

    from solvers.hunt.game import Arena  # loads Numba, which other input can do without

    for rules in hunt.settings:
        if (
            rules.bushes > rules.size**2 // 4 or rules.distance > rules.size // 2
        ):  # crowded: try it now, to refuse at once
            Arena(dataclasses.replace(rules, rounds=1), hunt.seed).lay_out(0)
    return hunt
