"""The lines that ask for random puzzles, mazes and graphs."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from solvers.formats import options as option
from solvers.formats.entries import MOST_PROBLEMS, BatchTooLarge, Entry
from solvers.formats.options import Options
from solvers.kinds.graph.reading.arrows import complete_graph
from solvers.kinds.graph.reading.drafts import GraphDraft
from solvers.kinds.maze import model as maze_model
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.ends import complete_maze
from solvers.kinds.puzzle import model as puzzle_model
from solvers.kinds.puzzle.reading.goals import board_title, goal_board
from solvers.kinds.reading.difficulty import Drawn, OutOfReach, Picker, Source, Span
from solvers.kinds.table import solver_for
from solvers.runtime.errors import InputError
from solvers.search.problem import Problem

GENERATORS = ("dfs", "prim", "kruskal", "wilson", "scatter", "terrain")
DIFFICULTY_OPTIONS = ("cost", "expanded", "dead-ends", "names")
_MOST_SCRAMBLE_MOVES = 10_000_000
_MOST_TRIES, _FEWEST_TRIES, _MOST_TRIED_OF_A_LIST = 3000, 12, 8000
_TRIED_CELLS, _TRIED_NODES = 30_000_000, 20_000
_SPREAD_OF_AN_OPEN_RANGE, _DEEPEST_FOR_EXPANDED = 10, 45

Finish = Callable[[Options, Entry], Entry]  # applies the options that every problem takes


def random_entries(
    kind: str, options: Options, source: str, finish: Finish, roster: Sequence[str], repeat: int, goal: str | None
) -> Iterator[Entry]:
    first = option.whole_number("seed", options.get("seed", "0"))
    count = option.whole_number("count", options.get("count", "1"), 1)
    if count > MOST_PROBLEMS:
        raise BatchTooLarge
    if roster and "count" in options:
        raise InputError("names= makes one problem for each name. Leave count= out.")
    line = _Line(options, source, finish, Span.of("cost", options), Span.of("expanded", options))
    sources: dict[str, Callable[[], Source]] = {
        "puzzle": lambda: line.puzzles(goal),
        "maze": line.mazes,
        "graph": line.graphs,
    }
    made = sources[kind]()
    picker = Picker(made, line.cost, line.expanded, first, Span.of("dead-ends", options))
    name = options.get("name", "")
    if roster:
        for owner, entry in zip(roster, picker.one_each(roster, repeat)):
            yield entry.set_for(owner, name)
        return
    is_chosen = line.cost or line.expanded or picker.dead_ends
    entries = picker.some(count) if is_chosen else (made.make(seed).entry for seed in range(first, first + count))
    for number, entry in enumerate(entries, 1):
        is_numbered = name and "count" in options and (kind != "puzzle" or is_chosen)
        entry = entry.called(f"{name} {number}") if is_numbered else entry
        yield replace(entry, heading=entry.title if name else "")


class _Line:
    def __init__(self, options: Options, source: str, finish: Finish, cost: Span | None, expanded: Span | None) -> None:
        self.options, self.source, self.finish, self.cost, self.expanded = options, source, finish, cost, expanded

    def _board(self, puzzle: puzzle_model.Puzzle, note: str, optimum: float | None = None) -> Drawn:
        return Drawn(self.finish(self.options, Entry(self.source, puzzle, board_title(puzzle), (note,))), optimum)

    def _named(self, problem: Problem, name: str, notes: tuple[str, ...]) -> Drawn:
        return Drawn(self.finish({**self.options, "name": name}, Entry(self.source, problem, name, notes)))

    def puzzles(self, goal: str | None) -> Source:
        options = self.options
        rows, columns = option.shape(options.get("size", "3x3"))
        puzzle_model.check_shape(rows, columns)
        moves = option.whole_number("moves", options["moves"]) if "moves" in options else None
        if moves and moves > _MOST_SCRAMBLE_MOVES:
            raise InputError(
                f"moves={moves} is past the limit of {_MOST_SCRAMBLE_MOVES:,}. Leave it out for a fully random board."
            )
        board = goal_board(goal or "blank-last", rows, columns)
        if self.cost and moves is not None:
            raise InputError("cost= sets the optimum, and moves= only the length of a scramble. Keep one.")
        if self.cost or (self.expanded and moves is None):
            return self._boards_by_distance(rows, columns, board)
        how = (
            "Drawn at random from all solvable boards"
            if moves is None
            else f"Scrambled from the goal by {moves:,} random moves"
        )

        def make(seed: int) -> Drawn:
            return self._board(
                puzzle_model.random_puzzle(rows, columns, board, seed, moves), f"{how}, with seed {seed}."
            )

        return Source(make, solver_for, _MOST_TRIES)

    def _boards_by_distance(self, rows: int, columns: int, goal: puzzle_model.Board) -> Source:
        from solvers.kinds.puzzle import exact

        least, most = (self.cost.least, self.cost.most) if self.cost else (1, math.inf)
        least = math.ceil(least) if most < 1 else max(1, math.ceil(least))
        if not self.cost and self.expanded:
            most = min(self.expanded.most, _DEEPEST_FOR_EXPANDED)  # A* expands each board on its path
        elif self.expanded and self.expanded.most < least:
            raise InputError(
                f"there are no problems with {self.cost} {self.expanded}: A* expands each board on its path. "
                f"Try expanded={least + 1}..{4 * least}."
            )
        if listing := exact.listed_boards(rows, columns, goal, most):
            boards, distances = listing
            fitting = np.flatnonzero((least <= distances) & (distances <= most))
            fitting = fitting[exact.in_reading_order(boards[fitting])]
            note = f"Drawn from all {len(fitting):,} boards of such a cost."

            def pick(place: int) -> Drawn:
                puzzle = puzzle_model.Puzzle(rows, columns, tuple(boards[fitting[place]].tolist()), goal)
                return self._board(puzzle, note, int(distances[fitting[place]]))

            return Source(pick, solver_for, _MOST_TRIED_OF_A_LIST, len(fitting), distances[1:].tolist())
        choices = range(least, int(min(most, least + _SPREAD_OF_AN_OPEN_RANGE) if most == math.inf else most) + 1)
        if not choices:
            raise InputError(f"{self.cost} holds no whole number of moves. Give one.")

        def climb(seed: int) -> Drawn:
            distance = choices[seed * 7919 % len(choices)]
            puzzle, reached = exact.board_at(rows, columns, goal, distance, seed)
            if reached < least:
                raise OutOfReach(reached)
            return self._board(
                puzzle, f"Scrambled until it was proven {reached} moves from the goal, with seed {seed}.", reached
            )

        return Source(climb, solver_for, _MOST_TRIES)

    def mazes(self) -> Source:
        options = self.options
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
                named = [
                    cell for end in ("start", "goal") if end in options for cell in option.cells(end, options[end])
                ]
                for row, column in (start, goal, *named):  # clear a little room, so that an end is seldom walled in
                    costs[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = True
            name = options.get("name", f"{generator} {rows}x{columns}{extras} seed {seed}")
            note = f"Made by the {generator} generator, with seed {seed}."
            draft = MazeDraft(maze_model.Terrain.of(costs), (note,), start, (goal,))
            return self._named(complete_maze(draft, options, name, generated=True).maze, name, draft.notes)

        tries = min(_MOST_TRIES, max(_FEWEST_TRIES, _TRIED_CELLS // (rows * columns)))
        return Source(make, solver_for, tries)

    def graphs(self) -> Source:
        size = option.whole_number("size", self.options.get("size", "8"))

        from solvers.kinds.graph import generator  # loads networkx, which other input can do without

        def make(seed: int) -> Drawn:
            name, note = self.options.get("name", f"graph of {size} seed {seed}"), f"Drawn at random, with seed {seed}."
            draft = GraphDraft(generator.exam_network(size, seed), (note,), generator.START, (generator.GOAL,))
            return self._named(complete_graph(draft, {}, name), name, draft.notes)

        return Source(make, solver_for, min(_MOST_TRIES, _TRIED_NODES // max(size, 1)))
