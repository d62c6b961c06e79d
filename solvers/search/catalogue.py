"""Every search and heuristic, as plain data. The solvers, the help, the pages and the tests read it."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from solvers.search.errors import InputError, quoted

Kind = Literal["puzzle", "maze"]
PUZZLE: tuple[Kind, ...] = ("puzzle",)
MAZE: tuple[Kind, ...] = ("maze",)
BEAM_WIDTH = 1000


@dataclass(frozen=True)
class Search:
    name: str
    title: str
    description: str
    order: str  # which state is taken next, ties included
    kinds: tuple[Kind, ...] = PUZZLE + MAZE
    loop: Literal["graph", "bidirectional", "deepening", "constructive"] = "graph"
    frontier: Literal["queue", "stack", "priority", "beam"] = "priority"
    g_weight: float = 1
    h_weight: float = 0
    promise: Literal["cheapest", "fewest moves", "none"] = "none"
    complete: bool = True

    @property
    def informed(self) -> bool:
        return self.h_weight > 0

    @property
    def formula(self) -> str:
        """How f is made from g and h."""
        terms = ((self.g_weight, "g"), (self.h_weight, "h"))
        return " + ".join(f"{weight:g}{name}" if weight != 1 else name for weight, name in terms if weight)


@dataclass(frozen=True)
class Heuristic:
    name: str
    kind: Kind
    title: str
    description: str


_NEWEST = "Ties go to the state added last."
_DEEPENING = "Depth first, starting again with a higher bound when every branch has passed it."

SEARCHES = {search.name: search for search in (
    Search("bfs", "BFS", "Breadth-first search: every state one move away, then two, and so on.",
           "The state that has waited longest is taken.", frontier="queue", promise="fewest moves"),
    Search("dfs", "DFS", "Depth-first search: follows one line as far as it goes, then backs up.",
           "The first untried move of the newest state is taken.", frontier="stack"),
    Search("iddfs", "IDDFS", "Iterative deepening: depth-first search to depth 1, then 2, and so on.",
           _DEEPENING, PUZZLE, "deepening", promise="fewest moves"),
    Search("dijkstra", "Dijkstra", "Uniform-cost search: always extends the cheapest path so far.",
           f"The lowest g is taken. {_NEWEST}", promise="cheapest"),
    Search("bidirectional-bfs", "Bidirectional BFS", "Breadth-first from both ends, until the two meet.",
           "The side with fewer states waiting, or the start's on a tie, expands a whole layer, oldest first.",
           loop="bidirectional", frontier="queue", promise="fewest moves"),
    Search("greedy", "Greedy", "Greedy best-first search: goes where the goal looks nearest.",
           f"The lowest h is taken. {_NEWEST}", g_weight=0, h_weight=1),
    Search("astar", "A*", "Extends the path whose cost so far plus estimate to go is lowest.",
           f"The lowest f = g + h is taken. {_NEWEST}", h_weight=1, promise="cheapest"),
    Search("weighted-astar", "Weighted A*", "A* with the estimate doubled: quicker, at up to twice the cost.",
           f"The lowest f = g + 2h is taken. {_NEWEST}", h_weight=2),
    Search("beam", "Beam", f"Breadth-first, keeping only the {BEAM_WIDTH:,} most promising states a layer.",
           f"Layer by layer, and the lowest h first within a layer. {_NEWEST}",
           PUZZLE, frontier="beam", g_weight=0, h_weight=1, complete=False),
    Search("ida", "IDA*", "Iterative deepening on f = g + h: the answers of A* in almost no memory.",
           _DEEPENING, PUZZLE, "deepening", h_weight=1, promise="cheapest"),
    Search("constructive", "Constructive", "Places rows and columns in turn, as a person would. Never fails.",
           "The longer side is shortened first, and the last small block is solved by A*.",
           PUZZLE, "constructive"),
    Search("jps", "Jump point search", "A* that leaps along straight lines; for 8 moves on even ground.",
           f"The lowest f = g + h is taken. {_NEWEST}", MAZE, h_weight=1, promise="cheapest"),
)}  # fmt: skip

HEURISTICS = (
    Heuristic("misplaced", "puzzle", "misplaced tiles", "The number of tiles that are not at home."),
    Heuristic("manhattan", "puzzle", "Manhattan", "The rows and columns between each tile and its home."),
    Heuristic("linear-conflict", "puzzle", "linear conflict",
              "Manhattan, plus two for each tile that must leave its line to let others pass."),
    Heuristic("pdb", "puzzle", "pattern databases",
              "Exact costs for groups of tiles, looked up and added; for boards of up to 25 cells."),
    Heuristic("manhattan", "maze", "Manhattan", "Rows plus columns to the goal; too high with diagonals."),
    Heuristic("euclidean", "maze", "Euclidean", "The straight line to the goal."),
    Heuristic("octile", "maze", "octile", "The distance on open ground with diagonal moves."),
    Heuristic("chebyshev", "maze", "Chebyshev", "The larger of the rows and the columns to the goal."),
)  # fmt: skip

# The standard set is every search once, with the problem's usual heuristic, but for these.
STANDARD_HEURISTICS = {
    ("puzzle", "astar"): ("misplaced", "manhattan", "linear-conflict"),
    ("puzzle", "ida"): ("manhattan", "pdb"),
}


def heuristics_for(kind: str) -> dict[str, Heuristic]:
    return {heuristic.name: heuristic for heuristic in HEURISTICS if heuristic.kind == kind}


def heuristic_title(name: str) -> str:
    return next((heuristic.title for heuristic in HEURISTICS if heuristic.name == name), name)


@dataclass(frozen=True)
class Algorithm:
    search: Search
    heuristic: str | None = None

    @classmethod
    def named(cls, name: str) -> "Algorithm":
        """Split SEARCH or SEARCH-HEURISTIC. Any word passes as the heuristic; see `checked`."""
        for search in SEARCHES.values():
            if name == search.name:
                return cls(search)
            if search.informed and name.startswith(search.name + "-"):
                return cls(search, name.removeprefix(search.name + "-"))
        raise InputError(f"no algorithm is named {quoted(name)}. {_choices(name, SEARCHES)}")

    @classmethod
    def checked(cls, name: str, own_heuristics: Iterable[str] = ()) -> "Algorithm":
        """The algorithm that a user typed, in either letter case."""
        own = {heuristic.lower(): heuristic for heuristic in own_heuristics}
        algorithm = cls.named(name.strip().lower())
        if algorithm.heuristic in own:
            return cls(algorithm.search, own[algorithm.heuristic])
        known = {entry.name: None for entry in HEURISTICS if entry.kind in algorithm.search.kinds}
        if algorithm.heuristic is not None and algorithm.heuristic not in known:
            choices = _choices(algorithm.heuristic, [*known, *own.values()])
            raise InputError(f"{algorithm.search.name} has no heuristic {quoted(algorithm.heuristic)}. {choices}")
        return algorithm

    @property
    def name(self) -> str:
        return f"{self.search.name}-{self.heuristic}" if self.heuristic else self.search.name

    @property
    def title(self) -> str:
        search = self.search.title
        return f"{search} ({heuristic_title(self.heuristic)})" if self.heuristic else search

    @property
    def rank(self) -> tuple[int, int, str]:
        """Sorts algorithms into the order of the tables above."""
        names = [heuristic.name for heuristic in HEURISTICS]
        place = names.index(self.heuristic) if self.heuristic in names else len(names)
        return list(SEARCHES).index(self.search.name), place, self.name


def _choices(typed: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(typed, list(names), n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(names)}."
