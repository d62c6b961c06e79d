"""What reading gives: a problem with all that its line said about it, or the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

import numpy as np

from solvers.formats.expectations import Expectation
from solvers.graph.network import Network
from solvers.hunt.model import Hunt
from solvers.maze.cells import cells_of, ends_of
from solvers.maze.model import Cell, Terrain
from solvers.puzzle.model import TILE_CHARACTERS, Puzzle
from solvers.search.algorithm import Algorithm
from solvers.search.errors import InputError
from solvers.search.problem import Problem

MOST_PROBLEMS = 200_000
LARGEST_FILE = 256 * 2**20


class BatchTooLarge(InputError):
    """Unlike other bad input, this stops the whole batch."""

    def __init__(self, source: str = "") -> None:
        self.source = source
        super().__init__(f"the batch is past the limit of {MOST_PROBLEMS:,} problems. Split it into several.")


class Origin(NamedTuple):
    """How a baseline knows a problem after an edit."""

    name: str = ""
    path: str = ""  # of its file
    depth: int = 1  # how many parts of that path lie within the folder or list that was given
    is_query: bool = False  # its file serves many problems, and its line gave the ends


@dataclass(frozen=True)
class Backdrop:
    """The picture that a maze was read from, and where the cells lie on it."""

    file: bytes = field(repr=False)
    digest: str
    turn: float = 0  # degrees by which it was straightened
    corner: tuple[float, float] = (0, 0)  # y and x of the first cell's corner, in pixels
    pitch: tuple[float, float] = (1, 1)

    def from_cell(self, row: int, column: int) -> "Backdrop":
        (top, left), (height, width) = self.corner, self.pitch
        return replace(self, corner=(top + row * height, left + column * width))


@dataclass(frozen=True, slots=True)
class Entry:
    source: str  # file:line
    problem: Problem | Hunt
    title: str
    notes: tuple[str, ...] = ()  # how the input was read
    assumptions: tuple[str, ...] = ()  # what it left unsaid; told on the console too
    expect: Expectation | None = None
    algorithms: tuple[Algorithm, ...] | None = None
    origin: Origin = field(default_factory=Origin)
    choices: tuple[str, ...] = ()  # where reading it was a choice; told on the console too
    doubts: tuple[str, ...] = ()  # what the reading did not understand, each with its mend. They fail a check
    marked_ends: tuple[str, ...] = ()  # of start and goal, those of a maze that were neither guessed nor assumed
    backdrop: Backdrop | None = None
    must_reach_all: bool = False
    owner: str = ""  # the student whom it is set for
    label: str = ""  # that, or the id beside a board
    heading: str = ""  # for a handout: a name that the user gave it, and never one that we made up
    most_expanded: int = 0  # by A*, where it was chosen for that
    bucket: int | None = None  # of a scenario's row
    question: str = ""  # where it is printed or marked: a key that is the same in every batch; see questions.py
    number: int = 0  # of that question, on a sheet

    def called(self, name: str) -> "Entry":
        """A maze's or a graph's folder bears its name."""
        problem = replace(self.problem, name=name) if hasattr(self.problem, "name") else self.problem  # type: ignore[type-var]
        return replace(self, problem=problem, title=name, origin=self.origin._replace(name=name))

    def set_for(self, owner: str, heading: str) -> "Entry":
        named = self.called(f"{owner}: {heading}" if heading else owner)
        return replace(named, owner=owner, label=owner, heading=heading)

    @property
    def name(self) -> str:
        """For results.csv."""
        return self.label or self.title

    @property
    def searched(self) -> Problem | None:
        """Its problem, unless that is played."""
        return None if isinstance(self.problem, Hunt) else self.problem


@dataclass(frozen=True, slots=True)
class Rejection:
    source: str
    message: str
    holds_no_problem: bool = False  # as against a problem with a fault in it
    origin: Origin = field(default_factory=Origin)

    def __str__(self) -> str:
        return f"{self.source}: {self.message}"


@dataclass(frozen=True)
class Tiles:
    """One board, as it was written."""

    rows: int
    columns: int
    tiles: tuple[int, ...]


@dataclass(frozen=True)
class PuzzleDraft:
    start: Tiles
    goal: Tiles | None = None
    notes: tuple[str, ...] = ()
    line: int = 1
    choices: tuple[str, ...] = ()
    length: int | None = None  # its published optimum
    label: str = ""

    kind: ClassVar[str] = "puzzle"


@dataclass(frozen=True)
class GraphDraft:
    network: Network
    notes: tuple[str, ...]
    start: str | None = None
    goals: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    line: int = 1

    kind: ClassVar[str] = "graph"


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
    corner: Cell = (0, 0)  # where its first cell lay before it was cropped
    how_to_mark: str = "Mark S and E in the grid"
    backdrop: Backdrop | None = None
    otherwise: "MazeDraft | None" = None  # the reading to take if the user's ends are not open in this one

    kind: ClassVar[str] = "maze"

    @property
    def ends(self) -> Sequence[Cell]:
        return ends_of(self.start, self.goals)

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
            corner=(top, left),
            centre=self.centre and moved(self.centre)[0],
            backdrop=self.backdrop and self.backdrop.from_cell(top, left),
        )


def board_title(puzzle: Puzzle) -> str:
    if puzzle.cells > len(TILE_CHARACTERS):
        return f"{puzzle.size} puzzle {puzzle.directory.split('-')[1][:8]}"
    if puzzle.cells == 9:
        return " → ".join("".join(map(str, board)) for board in (puzzle.start, puzzle.goal))
    return puzzle.write(puzzle.start).replace("/", " / ")
