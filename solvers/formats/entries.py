"""What reading gives: a problem with all that its line said about it, or the reason why there is none."""

from dataclasses import dataclass
from typing import Literal

from solvers.hunt.model import Hunt
from solvers.maze.model import Cell, Maze, Terrain
from solvers.puzzle.model import Puzzle
from solvers.search.catalogue import Algorithm
from solvers.search.errors import InputError
from solvers.search.result import Verdict, format_cost, same_cost

Problem = Puzzle | Maze | Hunt
MOST_PROBLEMS = 200_000


class BatchTooLarge(InputError):
    """Unlike other bad input, this stops the whole batch."""

    def __init__(self, source: str = "") -> None:
        self.source = source
        super().__init__(f"the batch is past the limit of {MOST_PROBLEMS:,} problems. Split it into several.")


@dataclass(frozen=True, slots=True)
class Expectation:
    wanted: Literal["solvable", "unsolvable"] | float
    tolerance: float = 0

    def __str__(self) -> str:
        return self.wanted if isinstance(self.wanted, str) else f"{self.wanted:.12g}"

    def failure(self, verdict: Verdict) -> str:
        """Why the check fails, or nothing."""
        if verdict.status == "unsolvable":
            return "" if self.wanted == "unsolvable" else f"expected {self}, but it is unsolvable"
        if verdict.best is None:
            return f"expected {self}: not proven, as no algorithm finished"
        if isinstance(self.wanted, str):
            return (
                ""
                if self.wanted == "solvable"
                else f"expected unsolvable, but it is solved at cost {format_cost(verdict.best)}"
            )
        if verdict.optimum is None:
            return (
                f"expected {self}: not proven, as the best found, {format_cost(verdict.best)}, may not be the optimum"
            )
        if same_cost(verdict.optimum, self.wanted) or abs(verdict.optimum - self.wanted) < self.tolerance * (1 - 1e-9):
            return ""
        return f"expected {self}, but the optimum is {verdict.optimum:.12g}"


@dataclass(frozen=True, slots=True)
class Entry:
    source: str  # file:line
    problem: Problem
    title: str
    notes: tuple[str, ...] = ()  # how the input was read
    assumptions: tuple[str, ...] = ()  # what it left unsaid; told on the console too
    expect: Expectation | None = None
    algorithms: tuple[Algorithm, ...] | None = None
    level: str = ""  # a maze's name or relative path, by which a baseline knows it after an edit


@dataclass(frozen=True, slots=True)
class Rejection:
    source: str
    message: str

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


@dataclass(frozen=True)
class MazeDraft:
    """A maze before its line's options are applied."""

    terrain: Terrain
    notes: tuple[str, ...]
    start: Cell | None = None
    goals: tuple[Cell, ...] = ()
    line: int = 1
    diagonal: bool = False
    doors: tuple[Cell, ...] = ()  # gaps in an outer wall that is drawn between cells
