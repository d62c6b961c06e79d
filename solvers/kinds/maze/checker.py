"""A maze before the referee."""

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from solvers.judge.checker import BY_ROOMS, Case, doublings
from solvers.judge.moves import TRANSPOSED, GridChecker, read_moves, transposed, turned_wrongly
from solvers.kinds.maze.as_text import maze_as_text, number_rows
from solvers.kinds.maze.model import OPEN, WATER, Maze, Terrain
from solvers.kinds.maze.space import exits_of
from solvers.runtime.errors import InputError
from solvers.search.directions import COLUMN_STEP, DOWN, NAMES, ROW_STEP
from solvers.search.records import State

_EXITS = np.array(
    [",".join(name for move, name in enumerate(NAMES) if moves >> move & 1) or "-" for moves in range(256)], object
)


class MazeChecker(GridChecker[Maze]):
    kept_states: ClassVar[int] = 200
    prover: ClassVar[str] = "astar-octile"

    def question(self) -> str:
        maze, terrain = self.problem, self.problem.terrain
        lines = [f"maze {terrain.rows} {terrain.columns} {8 if maze.diagonal else 4}"]
        lines += [" ".join(f"{row} {column}" for row, column in cells) for cells in ([maze.start], maze.goals)]
        lines.append(number_rows(terrain))
        if terrain.features != OPEN or maze.cuts_corners:
            exits = exits_of(terrain, maze.diagonal, maze.cuts_corners).reshape(terrain.rows, -1)
            lines += (" ".join(_EXITS[row]) for row in exits)
        return "\n".join([*lines, ""])

    def read_moves(self, answer: str) -> bytes:
        """With four moves, a lone DR is two of them."""
        path = read_moves(answer, may_be_diagonal=True)
        return path if self.problem.diagonal or len(path) > 1 else read_moves(answer, may_be_diagonal=False)

    def obstacle(self, state: State, action: str) -> str:
        maze, ground, move = self.problem, self.problem.terrain.ground, NAMES.index(action)
        there = state[0] + ROW_STEP[move], state[1] + COLUMN_STEP[move]
        if move > DOWN and not maze.diagonal:
            return "is diagonal, and this maze has four moves"
        if min(there) < 0 or there[0] >= maze.terrain.rows or there[1] >= maze.terrain.columns:
            return "leaves the grid"
        if not ground[there] & OPEN:
            return f"walks into the wall at {maze.label(there)}"
        if ground[there] & WATER and not ground[state] & WATER:
            return f"enters the water at {maze.label(there)} from land"
        return (
            "cuts a corner" if move > DOWN and not maze.cuts_corners else f"crosses the wall before {maze.label(there)}"
        )

    def mistakes(self, steps: bytes) -> Iterator[tuple[str, "MazeChecker", bytes]]:
        maze = self.problem
        if maze.is_carved:
            yield BY_ROOMS, self, np.frombuffer(steps, np.uint8).repeat(2).tobytes()
        if maze.diagonal:
            yield "It cuts corners: a diagonal needs both cells beside it open.", self._with(cuts_corners=True), steps
        else:
            yield (
                "It moves diagonally, where only four moves are allowed.",
                self._with(diagonal=True, cuts_corners=True),
                steps,
            )
        yield from ((mistake, self, path) for mistake, path in turned_wrongly(steps))
        with contextlib.suppress(InputError):  # the ends, read as x and y, are walls
            misread = self._with(start=maze.start[::-1], goals=tuple(goal[::-1] for goal in maze.goals))
            yield from ((TRANSPOSED, misread, path) for path in (steps, transposed(steps)))
        if maze.terrain.features != OPEN:
            plain = self._with(terrain=Terrain.of(self._costs))
            yield "It passes over the block of allowed moves, which follows the costs.", plain, steps

    def blind_to_costs(self) -> Sequence[tuple[str, "MazeChecker | None"]]:
        maze, terrain = self.problem, self.problem.terrain
        ways: list[tuple[str, MazeChecker | None]] = []
        if terrain.weighted and maze.diagonal:
            even = self._with(terrain=Terrain.of(terrain.open, terrain.ground))
            ways.append(("Costs are ignored: this path would be the shortest on even ground.", even))
        if not maze.even_steps:
            unheeded = "Costs are ignored" if terrain.weighted else "Costs are ignored, and a diagonal costs √2"
            ways.append((f"{unheeded}: this path has the fewest moves.", None))
        return ways

    def _with(self, **changes: State) -> "MazeChecker":
        return MazeChecker(replace(self.problem, **changes))

    @property
    def _costs(self) -> np.ndarray:
        terrain = self.problem.terrain
        return terrain.open if terrain.costs is None else terrain.costs

    def smaller(self, solution: bytes | None) -> Iterator["MazeChecker"]:
        maze = self.problem
        cells = [tuple(cell) for cell in maze.cells_along(solution or b"").tolist()]
        if len(maze.goals) > 1:
            yield self._with(goals=(cells[-1] if solution else maze.goals[0],))
        if solution:
            half = len(solution) // 2
            yield from (self.starting_at(cells[-1 - left]) for left in (1, half) if 0 < left < len(solution))
            yield from (self._with(goals=(cells[left],)) for left in (1, half) if 0 < left < len(solution))
        else:
            yield from self._with_nearer_ends()
        passed = np.array([*cells, *maze.goals[: 0 if solution else None]])
        for margin in (0, *doublings(max(maze.terrain.rows, maze.terrain.columns) // 2 + 1)):
            yield from self._cropped(passed.min(axis=0) - margin, passed.max(axis=0) + margin + 1)
        for cut in dict.fromkeys((len(cells) // 4, 1)) if len(cells) > 2 else ():
            if cut:
                yield from (self.starting_at(cells[cut]), self._with(goals=(cells[-1 - cut],)))

    def _with_nearer_ends(self) -> Iterator["MazeChecker"]:
        """Where no path shows the way, an end moves to the open cell that is most nearly halfway."""
        maze, cells = self.problem, np.argwhere(self.problem.terrain.open)
        start, goal = np.array(maze.start), np.array(maze.goals[0])
        middle = cells[np.abs(2 * cells - start - goal).sum(axis=1).argmin()]
        if 0 < np.abs(middle - goal).sum() < np.abs(start - goal).sum() > np.abs(middle - start).sum():
            yield from (self.starting_at(tuple(middle.tolist())), self._with(goals=(tuple(middle.tolist()),)))

    def _cropped(self, corner: np.ndarray, beyond: np.ndarray) -> Iterator["MazeChecker"]:
        """Nothing, if that is all of it. Two rows and two columns stay."""
        maze, shape = self.problem, np.array(self._costs.shape)
        corner = np.maximum(np.minimum(corner, shape - 2), 0)
        beyond = np.minimum(np.maximum(beyond, corner + 2), shape)
        box = np.s_[corner[0] : beyond[0], corner[1] : beyond[1]]
        start, *goals = (tuple((cell - corner).tolist()) for cell in np.array([maze.start, *maze.goals]))
        if (beyond - corner < shape).any():
            with contextlib.suppress(InputError):  # one of several goals is cut off
                yield self._with(
                    terrain=Terrain.of(self._costs[box], maze.terrain.ground[box]), start=start, goals=tuple(goals)
                )

    def samples(self, may_vary_costs: bool) -> Iterator[Maze]:
        """Each has a wall round it, as code may count on one."""
        from scipy import ndimage  # slow to load

        maze, chance = self.problem, random.Random(0)
        ground = (0, 1, 1, 1, 2, 5) if may_vary_costs or maze.terrain.weighted else (0, 1, 1, 1)
        for side in range(2, 8):
            for turn in range(20):
                cells = [ground[int(chance.random() * len(ground))] for _ in range(side * side)]
                costs = np.pad(np.reshape(cells, (side, side)), 1)
                start, goal = (1, 1 + int(chance.random() * side)), (side, 1 + int(chance.random() * side))
                if turn % 2:  # so that the last move is not always the same
                    start, goal = goal, start
                costs[start], costs[goal] = 1, costs[goal] or 1
                areas, _ = ndimage.label(costs)
                if areas[start] == areas[goal]:
                    yield Maze(Terrain.of(costs), start, (goal,), maze.diagonal, maze.cuts_corners)

    def case(self) -> Case:
        return Case(*maze_as_text(self.problem))
