"""The shapes of what is stored beside the runs. They are plain JSON, as the pages' scripts read them too."""

from typing import Any, Literal, NotRequired, TypedDict

from solvers.runtime.errors import Fault

FORMAT = 1
RESULTS = "results.json"

MOST_TRACED = 10_000  # expansions

State = Any  # a board's rows, [row, column], or a node's name
Drawing = list[str] | list[list[str]]  # of a user's state: lines of text, or rows of symbols
Test = Literal["admissible", "consistent", "zero_at_goal"]
Fate = Literal["start", "goal", "new", "again", "seen", "cut", "met"]


class Counterexample(TypedDict):
    count: int
    state: State
    estimate: float
    distance: float | None
    moves: str  # its true shortest path
    next: NotRequired[State]  # where a move lowers the estimate too far
    next_estimate: NotRequired[float]
    step: NotRequired[float]
    others: NotRequired[list[list[State]]]  # where there are few: each other state, or the two of each other move


class Audit(TypedDict, total=False):
    """One that could not be made has only `error`, `key`, and None for its verdicts."""

    admissible: bool | None  # None where only a sample was clean
    consistent: bool | None
    zero_at_goal: bool | None
    exhaustive: bool
    states: int
    fair_states: int  # of a sample, those behind the curve
    mean_share: float | None
    share_distances: list[float]  # of a sample, the least and the greatest distance behind that share
    dominates: list[str]
    curve: list[list[float]]
    counterexamples: dict[Test, Counterexample]
    error: str
    key: str


class TraceNode(TypedDict):
    state: State  # None for a board too large to write
    parent: int | None
    move: str
    fate: Fate
    g: float
    h: float
    f: float
    drawing: NotRequired[int]  # a place in its recording's `traced_drawings`


class TraceStep(TypedDict):
    """One expansion. The numbers are places among the trace's nodes."""

    node: int
    successors: list[int]
    frontier: list[int]  # its first few
    waiting: int
    bound: NotRequired[float]


class Trace(TypedDict):
    nodes: list[TraceNode]
    steps: list[TraceStep]


class PackedReplay(TypedDict):
    cells: str
    reached: str
    waited: str
    unit: NotRequired[float]
    g: NotRequired[str]
    h: NotRequired[str]
    revised: NotRequired[str]  # each cell whose g was replaced, in order; when; and the g that it had
    revised_at: NotRequired[str]
    revised_from: NotRequired[str]
    sides: NotRequired[str]  # 1 where g counts from the goal


class Frame(TypedDict):
    """One expansion of a graph's replay. The numbers are the graph's nodes."""

    path: list[int]  # to the node taken
    frontier: list[int]
    restarts: bool  # a new iteration begins
    g: float
    h: float


class Recording(TypedDict, total=False):
    trace: Trace
    estimates: list[float]  # along the path
    replay: PackedReplay
    frames: list[Frame]
    nodes: list[int]  # of its path, in the drawing of a user's whole space
    expansions: list[list[int]]  # of a level: each cell that was expanded, and how often
    drawings: list[Drawing | None]  # of the first states of its path
    traced_drawings: list[Drawing]  # of the states of its trace, if those are few and small enough for a tree


class OrderMark(TypedDict, total=False):
    """Of an order of expansion. All after `fits` is there only if it has a mistake."""

    like: str  # the search that it was held against
    steps: int
    right: int  # before the first mistake
    share: float
    fits: list[str]  # the names of the usual mistakes that would give this order. A sound one may fit some too
    message: str
    earlier: list[State]  # the last that were expanded before it
    took: list[State]  # the state that was expanded at that step, if any
    due: list[State]  # one that should have been, if any
    frontier: list[tuple[str, float, float, float]]  # the first that waited then, with g, h and f


class Judgement(TypedDict, total=False):
    """What the referee found of a submission's run. The run's message says it in words."""

    who: str
    by: Literal["program", "answer", "heuristic"]
    measured: list[str]  # of a program's or an answer's expanded, generated and seconds, those that are known
    fault: Fault  # none if the answer is right, and not known to be longer than need be
    mistake: str  # a usual one, which explains it
    optimum: float
    answer: str  # the start of it, as it was given
    step: int  # the move at fault, from 1
    states: list[State]  # the last few before that move
    tried: str  # that move, or on a graph the node that it goes to
    better: str  # one that keeps to a shortest path
    output: str  # the end of it, where it holds no answer
    errors: str  # the last lines of the program's error output
    order: OrderMark
    search: str  # that a sheet's row is about
    lacks_moves: bool  # a sheet that has no column for them
    is_cost_right: bool  # on a sheet that states one
    must_be_optimal: bool  # as its search promises that
    our_count: int  # the expansions of our A*
    remark: str  # on a right answer that took much work
    question: str  # the input, of a run that was stopped


class SealedOff(TypedDict):
    cells: int
    first: State


class SoftLocks(TypedDict):
    """Of the states that the start reaches, those from which no goal can be reached."""

    states: int
    is_whole: bool  # whether those are all. If not, more of them may be dead than are counted
    dead: int
    actions: list[str]  # into a dead state. If is_whole, no fewer lead into any
    state: str  # that one's label


class Results(TypedDict):
    """results.json, for a problem that is searched."""

    format: int
    kind: str
    start: State
    goal: State
    goal_count: NotRequired[int]  # where `goal` holds only the first
    rules: NotRequired[str]
    search_rules: NotRequired[str]
    sealed_off: NotRequired[SealedOff]
    soft_locks: NotRequired[SoftLocks]
    runs: list[dict[str, Any]]  # see Run
    audits: dict[str, Audit]
