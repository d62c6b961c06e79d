"""The line `maze random`."""

from solvers.formats import options as option
from solvers.formats.grid import check_shape
from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.ends import complete_maze
from solvers.kinds.reading.difficulty import Drawn, Supply
from solvers.kinds.reading.random_lines import MOST_TRIES, RandomLine
from solvers.runtime.errors import InputError

GENERATORS = ("dfs", "prim", "kruskal", "wilson", "scatter", "terrain")
_FEWEST_TRIES, _TRIED_CELLS = 12, 30_000_000


def random_mazes(line: RandomLine) -> Supply:
    options = line.options
    rows, columns = option.shape(options.get("size", "21x21"))
    check_shape(rows, columns)
    generator = option.choice(options, "generator", GENERATORS) or "dfs"
    carves = generator not in ("scatter", "terrain")
    if carves and (min(rows, columns) < 3 or max(rows, columns) < 5):
        raise InputError("a carved maze needs a size of at least 3x5, with its outer wall.")
    for name, applies in (("loops", carves), ("density", generator == "scatter")):
        if name in options and not applies:
            raise InputError(f"{name}= does not apply to generator={generator}. Leave it out.")
    loops = option.number("loops=", options.get("loops", "0"), 0, 1)
    density = option.number("density=", options.get("density", "0.25"), 0, 1)
    extras = "".join(f" {name} {options[name]}" for name in ("loops", "density") if name in options)

    from solvers.kinds.maze import generators  # loads Numba, which other input can do without

    def make(seed: int) -> Drawn:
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
        name = options.get("name", f"{generator} {rows}x{columns}{extras} seed {seed}")
        note = f"Made by the {generator} generator, with seed {seed}."
        draft = MazeDraft(Terrain.of(costs), (note,), start, (goal,))
        return line.named(complete_maze(draft, options, name, generated=True).maze, name, draft.notes)

    tries = min(MOST_TRIES, max(_FEWEST_TRIES, _TRIED_CELLS // (rows * columns)))
    return Supply(make, tries)
