"""Every search and heuristic, as plain data. The solvers, the help, the pages and the tests read it."""

import functools
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

Loop = Literal["best-first", "bidirectional", "meeting", "deepening", "recursive", "constructive", "jumps"]
# What a kind of problem can do besides giving successors. A search says which of these it needs.
Ability = Literal[
    "backwards",  # it can be walked from the goal
    "in place",  # it deepens by changing one state, and so cannot tell whether a path crosses itself
    "beam",
    "construction",
    "jumps",
    "things",  # its states tell how many things are left to take
]


@dataclass(frozen=True)
class Parameter:
    """What the number after @ sets."""

    name: Literal["weight", "width", "limit"]
    default: float
    most: float
    is_whole: bool = False


@dataclass(frozen=True, kw_only=True)
class Search:
    name: str
    title: str
    description: str  # here and in `takes`, {} stands for the parameter
    takes: str  # which state is taken next
    loop: Loop = "best-first"
    needs: Ability | None = None
    frontier: Literal["queue", "stack", "priority", "beam", "climb", "stages", "path"]
    promise: Literal["cheapest", "fewest moves", "none"]
    follows: frozenset[str]  # the rules that it can follow; see rules.py
    g_weight: float = 1
    h_weight: float = 0
    parameter: Parameter | None = None
    gives_up: str = ""  # why it may run out of states though there is a solution
    prunes: bool = False  # it skips the move sequences that others duplicate
    is_standard: bool = True  # it runs unless others are chosen

    @property
    def informed(self) -> bool:
        return self.h_weight > 0

    @property
    def stores_states(self) -> bool:
        return self.frontier != "path"

    @property
    def may_reopen(self) -> bool:
        """Whether it needs to expand a state again, to keep its promise under an inconsistent heuristic."""
        return self.frontier == "priority" and self.informed and self.g_weight > 0

    def finds_the_cheapest(self, even_steps: bool) -> bool:
        """With an admissible heuristic. Where all steps cost the same, the fewest are the cheapest."""
        return self.promise == "cheapest" or (self.promise == "fewest moves" and even_steps)

    def is_within(self, abilities: Collection[Ability]) -> bool:
        return self.needs is None or self.needs in abilities

    def skips_its_own_path(self, abilities: Collection[Ability]) -> bool:
        return self.loop == "recursive" or (self.loop == "deepening" and "in place" not in abilities)

    def cannot_follow(self, rule: str, abilities: Collection[Ability]) -> bool:
        """As against a rule that it follows, or that means nothing for it."""
        if rule in self.follows or (rule == "repeats" and self.skips_its_own_path(abilities)):
            return False
        if rule == "reopen":
            return self.may_reopen
        concerns = {"ties": ("priority",), "dfs": ("path",), "requeue": (), "goal-test": ("queue",)}
        return not self.follows or self.frontier in concerns.get(rule, (self.frontier,))


@dataclass(frozen=True, kw_only=True)
class Heuristic:
    name: str
    kind: str
    title: str
    description: str
    admissible: bool | None  # None where that is for each problem's audit to find
    consistent: bool | None
    is_whole: bool  # where all costs are
    straight_moves_only: bool = False  # with diagonals it is neither admissible nor consistent
    needs_tables: bool = False  # so it is made only when a run asks for it
    most_cells: int | None = None


_ANY_LOOP = frozenset({"order", "count-goal"})
_BEST_FIRST = _ANY_LOOP | {"ties", "repeats"}
_A_STAR = _BEST_FIRST | {"reopen"}
_BY_BOUND = "Depth first, starting again with a higher bound when every branch has passed it."

SEARCHES = {search.name: search for search in (
    Search(name="bfs", title="BFS", description="Breadth-first search: every state one move away, then two, and so on.",
           takes="The state that has waited longest is taken.",
           frontier="queue", promise="fewest moves", follows=_ANY_LOOP | {"goal-test", "repeats"}),
    Search(name="dfs", title="DFS",
           description="Depth-first search: follows one line as far as it goes, then backs up.",
           takes="The state added last is taken.",
           frontier="stack", promise="none", follows=_ANY_LOOP | {"dfs", "requeue", "goal-test", "repeats"}),
    Search(name="depth-limited", title="Depth-limited",
           description="Depth-first search that goes {} moves deep at most.",
           takes="Depth first, backing up at a depth of {}.", loop="deepening",
           frontier="path", promise="none", follows=_ANY_LOOP,
           parameter=Parameter("limit", 20, 1e6, is_whole=True), is_standard=False),
    Search(name="iddfs", title="IDDFS",
           description="Iterative deepening: depth-first search to one depth, and then to the next.",
           takes=_BY_BOUND, loop="deepening",
           frontier="path", promise="fewest moves", follows=_ANY_LOOP),
    Search(name="dijkstra", title="Dijkstra",
           description="Uniform-cost search: always extends the cheapest path so far.",
           takes="The lowest g is taken.",
           frontier="priority", promise="cheapest", follows=_BEST_FIRST),
    Search(name="bidirectional-bfs", title="Bidirectional BFS",
           description="Breadth-first from both ends, until the two meet.",
           takes="The side with fewer states waiting, or the start's on a tie, expands a whole layer, oldest first.",
           loop="bidirectional", needs="backwards",
           frontier="queue", promise="fewest moves", follows=_ANY_LOOP),
    Search(name="greedy", title="Greedy", description="Greedy best-first search: goes where the goal looks nearest.",
           takes="The lowest h is taken.",
           frontier="priority", promise="none", follows=_BEST_FIRST, g_weight=0, h_weight=1),
    Search(name="hill-climbing", title="Hill climbing",
           description="Steps to the successor that looks nearest the goal, and stops where none looks nearer.",
           takes="The first successor with the lowest h is taken, if that is lower than the present h.",
           frontier="climb", promise="none", follows=_ANY_LOOP, g_weight=0, h_weight=1,
           gives_up="Stuck: no successor has a lower h.", is_standard=False),
    Search(name="nearest-first", title="Nearest first",
           description="Walks to the nearest thing that is left, again and again. It backs up only if it gets stuck.",
           takes="The lowest g is taken, among the states that follow the last thing taken. h counts the things left.",
           needs="things", frontier="stages", promise="none", follows=_ANY_LOOP | {"ties"}),
    Search(name="astar", title="A*", description="Extends the path whose cost so far plus estimate to go is lowest.",
           takes="The lowest f = g + h is taken.",
           frontier="priority", promise="cheapest", follows=_A_STAR, h_weight=1),
    Search(name="bidirectional-astar", title="Bidirectional A*",
           description="A* from both ends, where neither side goes past the middle of the cheapest path (MM).",
           takes="Of both sides' states, the one whose larger of g + h and 2g is lowest is taken.",
           loop="meeting", needs="backwards",
           frontier="priority", promise="cheapest", follows=_ANY_LOOP, h_weight=1, is_standard=False),
    Search(name="weighted-astar", title="Weighted A*",
           description="A* with the estimate weighted by {}: quicker, at a cost of up to that many times the optimum.",
           takes="The lowest f = g + {}h is taken.",
           frontier="priority", promise="none", follows=_A_STAR, h_weight=1, parameter=Parameter("weight", 2, 1e6)),
    Search(name="beam", title="Beam", description="Breadth-first, keeping only the {} most promising states a layer.",
           takes="Layer by layer, and the lowest h first within a layer.",
           needs="beam",
           frontier="beam", promise="none", follows=_BEST_FIRST, g_weight=0, h_weight=1,
           parameter=Parameter("width", 1000, 1e7, is_whole=True),
           gives_up="Gave up: every state that the beam kept was a dead end."),
    Search(name="ida", title="IDA*",
           description="Iterative deepening on f = g + h: the answers of A* in almost no memory.",
           takes=_BY_BOUND, loop="deepening",
           frontier="path", promise="cheapest", follows=_ANY_LOOP, h_weight=1),
    Search(name="pruned-ida", title="Pruned IDA*",
           description="IDA* that skips a sequence of moves if a shorter or an earlier one gives the same board.",
           takes=_BY_BOUND, loop="deepening", needs="in place", prunes=True,
           frontier="path", promise="cheapest", follows=_ANY_LOOP, h_weight=1, is_standard=False),
    Search(name="rbfs", title="RBFS",
           description="Recursive best-first search: follows the best path, and forgets it when another looks better.",
           takes="The successor with the lowest f is taken, while that is within the f of the best other path.",
           loop="recursive", frontier="path", promise="cheapest", follows=_ANY_LOOP, h_weight=1, is_standard=False),
    Search(name="constructive", title="Constructive",
           description="Places rows and columns in turn, as a person would. Never fails.",
           takes="The longer side is shortened first, and the last small block is solved by A*.",
           loop="constructive", needs="construction",
           frontier="path", promise="none", follows=frozenset()),
    Search(name="jps", title="Jump point search",
           description="A* that jumps, diagonally and then straight, to where a wall ends; for 8 moves on even ground.",
           takes="The lowest f = g + h is taken.", loop="jumps", needs="jumps",
           frontier="priority", promise="cheapest", follows=frozenset({"count-goal"}), h_weight=1),
)}  # fmt: skip
OTHER_NAMES = {"ucs": "dijkstra"}

# A program or a handed-in answer. We know only its result, so it is in no table of searches to run.
OUTSIDE = Search(name="outside", title="", description="", takes="", frontier="path", promise="none",
                 follows=frozenset())  # fmt: skip

_LANDMARKS = "The most that exact distances from a few far places prove, by the triangle inequality."
HEURISTICS = (
    Heuristic(name="misplaced", kind="puzzle", title="misplaced tiles", admissible=True, consistent=True, is_whole=True,
              description="The number of tiles that are not at home."),
    Heuristic(name="manhattan", kind="puzzle", title="Manhattan", admissible=True, consistent=True, is_whole=True,
              description="The rows and columns between each tile and its home."),
    Heuristic(name="linear-conflict", kind="puzzle", title="linear conflict",
              admissible=True, consistent=True, is_whole=True,
              description="Manhattan, plus two for each tile that must leave its line to let others pass."),
    Heuristic(name="pdb", kind="puzzle", title="pattern databases",
              admissible=True, consistent=False, is_whole=True, needs_tables=True, most_cells=25,
              description="Exact costs for groups of tiles, looked up and added; for boards of up to 25 cells."),
    Heuristic(name="manhattan", kind="maze", title="Manhattan",
              admissible=True, consistent=True, is_whole=True, straight_moves_only=True,
              description="Rows plus columns to the goal; too high with diagonals."),
    Heuristic(name="euclidean", kind="maze", title="Euclidean", admissible=True, consistent=True, is_whole=False,
              description="The straight line to the goal."),
    Heuristic(name="octile", kind="maze", title="octile", admissible=True, consistent=True, is_whole=False,
              description="The distance on open ground with diagonal moves."),
    Heuristic(name="chebyshev", kind="maze", title="Chebyshev", admissible=True, consistent=True, is_whole=True,
              description="The larger of the rows and the columns to the goal."),
    Heuristic(name="landmarks", kind="maze", title="landmarks",
              admissible=True, consistent=True, is_whole=True, needs_tables=True, description=_LANDMARKS),
    Heuristic(name="given", kind="graph", title="given h", admissible=None, consistent=None, is_whole=False,
              description="The value that the graph gives for each node."),
    Heuristic(name="landmarks", kind="graph", title="landmarks",
              admissible=True, consistent=True, is_whole=True, needs_tables=True, description=_LANDMARKS),
    Heuristic(name="spanning-tree", kind="level", title="spanning tree",
              admissible=True, consistent=True, is_whole=True,
              description="The way to the nearest thing left, the shortest tree that joins all those, and the way on "
                          "to any exit."),
    Heuristic(name="pushes", kind="level", title="pushes", admissible=True, consistent=True, is_whole=True,
              description="The pushes that bring each box to its nearest target, as if it were the only one."),
    Heuristic(name="spanning-tree", kind="tour", title="spanning tree",
              admissible=True, consistent=True, is_whole=True,
              description="The cheapest way to the nearest goal that is left, plus the cheapest tree that joins all "
                          "those, each two by the cheaper of their ways."),
)  # fmt: skip

# The standard set is every standard search once, with the problem's usual heuristic, but for these.
STANDARD_HEURISTICS: dict[tuple[str, str], tuple[str, ...]] = {
    ("maze", "iddfs"): (),  # open ground has too many paths to follow one at a time
    ("maze", "ida"): (),
    ("level", "iddfs"): (),
    ("level", "ida"): (),
    ("level", "astar"): ("spanning-tree", "pushes"),
    ("tour", "iddfs"): (),
    ("tour", "ida"): (),
    ("puzzle", "astar"): ("misplaced", "manhattan", "linear-conflict"),
    ("puzzle", "ida"): ("manhattan", "pdb"),
}


@functools.cache
def heuristics_for(kind: str) -> Mapping[str, Heuristic]:
    return {heuristic.name: heuristic for heuristic in HEURISTICS if heuristic.kind == kind}


def heuristic_title(name: str) -> str:
    return next((heuristic.title for heuristic in HEURISTICS if heuristic.name == name), name)
