"""A maze as it was read, before its line's options are applied."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from solvers.formats.entries import Backdrop
from solvers.formats.grid import Cell
from solvers.kinds.maze.cells import cells_of, ends_of
from solvers.kinds.maze.model import Terrain
from solvers.kinds.mechanics import NO_MECHANICS, Mechanics, Pieces


@dataclass(frozen=True)
class MazeDraft:
    """A maze before its line's options are applied."""

    terrain: Terrain
    notes: tuple[str, ...]
    start: Cell | None = None
    goals: Sequence[Cell] = ()
    line: int = 1
    diagonal: bool = False
    doors: tuple[Cell, ...] = ()  # gaps in an outer wall that is not the grid's own border
    centre: Cell | None = None  # of a maze with no lattice, which may have one door and its goal in the middle
    choices: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    guessed_ends: tuple[str, ...] = ()  # of start and goal
    replaced_ends: tuple[str, ...] = ()  # those that the file marks, where the options made it read otherwise
    solution: str = ""  # moves that the file gives
    corner: Cell = (0, 0)  # where its first cell lay before it was cropped
    how_to_mark: str = "Mark S and E in the grid"
    backdrop: Backdrop | None = None
    mechanics: Mechanics = NO_MECHANICS
    pieces: Pieces = field(default_factory=dict)  # of the mechanics' symbols that it has
    visits_all: bool = False  # unless its line says otherwise
    otherwise: "MazeDraft | None" = None  # the reading to take if the user's ends are not open in this one

    kind: ClassVar[str] = "maze"

    @property
    def ends(self) -> Sequence[Cell]:
        return ends_of(self.start, self.goals)

    def replaced_by(self, start: Cell | None, goals: Sequence[Cell]) -> list[str]:
        """The ends that the file marks, and that lie elsewhere once these cells are given."""
        is_moved = {
            "start": bool(start and self.start and start != self.start),
            "goal": bool(goals and self.goals and set(goals) != set(self.goals)),
        }
        return [end for end in is_moved if is_moved[end] or end in self.replaced_ends]

    def choosing(self, *choices: str) -> "MazeDraft":
        otherwise = self.otherwise and self.otherwise.choosing(*choices)
        return replace(self, choices=(*self.choices, *choices), otherwise=otherwise)

    def doubting(self, *doubts: str) -> "MazeDraft":
        otherwise = self.otherwise and self.otherwise.doubting(*doubts)
        return replace(self, doubts=(*self.doubts, *doubts), otherwise=otherwise)

    def cropped(self, box: tuple[slice, slice]) -> "MazeDraft":
        """For even ground with no features."""
        top, left = box[0].start, box[1].start

        def moved(*cells: Cell) -> tuple[Cell, ...]:
            return tuple((row - top, column - left) for row, column in cells)

        return replace(
            self,
            terrain=Terrain.of(self.terrain.open[box]),
            start=self.start and moved(self.start)[0],
            goals=cells_of(np.array(self.goals, int).reshape(-1, 2) - (top, left)),
            doors=moved(*self.doors),
            pieces={symbol: [moved(*piece) for piece in some] for symbol, some in self.pieces.items()},
            corner=(top, left),
            centre=self.centre and moved(self.centre)[0],
            backdrop=self.backdrop and self.backdrop.from_cell(top, left),
        )
