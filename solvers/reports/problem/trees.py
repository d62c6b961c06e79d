"""A search tree as an SVG file. assets/tree.js draws the same tree in a page, to be explored."""

from collections.abc import Sequence
from typing import NamedTuple

from solvers.reports.pages import render
from solvers.reports.problem.boards import board_shapes
from solvers.search.records import Trace
from solvers.search.result import Run, format_cost

_TILE, _LETTER, _LONGEST_NAME, _MARGIN = 15, 7.5, 22, 30
_SMALL_LETTER = 6.2
_MOST_TILES = 8000


def _places(parents: Sequence[int | None]) -> tuple[list[float], list[int]]:
    """Each node's column and level. Subtrees are pushed together until their outlines touch."""
    root = len(parents)
    children: list[list[int]] = [[] for _ in range(root + 1)]
    for node, parent in enumerate(parents):
        children[root if parent is None else parent].append(node)
    shifts, outlines = [0.0] * (root + 1), dict[int, list[tuple[float, float]]]()
    for node in [*range(root - 1, -1, -1), root]:  # a node comes after its parent
        outline: list[tuple[float, float]] = []  # the extent of each level below it
        for child in children[node]:
            own = outlines.pop(child)
            shift = shifts[child] = max([0, *(right + 1 - left for (_, right), (left, _) in zip(outline, own))])
            shared = [(left, right + shift) for (left, _), (_, right) in zip(outline, own)]
            outline = (
                shared + outline[len(own) :] + [(left + shift, right + shift) for left, right in own[len(outline) :]]
            )
        middle = shifts[children[node][-1]] / 2 if children[node] else 0
        for child in children[node]:
            shifts[child] -= middle
        outlines[node] = [(0, 0), *((left - middle, right - middle) for left, right in outline)]
    levels = [0] * root
    for node, parent in enumerate(parents):
        if parent is not None:
            shifts[node], levels[node] = shifts[node] + shifts[parent], levels[parent] + 1
    return shifts[:root], levels


def _solution(trace: Trace, run: Run) -> set[int]:
    """The nodes of the run's path, as far as the trace holds it."""
    nodes, moves = trace["nodes"], run.path[1:] if run.path else run.moves[: 3 * len(trace["nodes"])].split()
    bounds = {step["node"]: step.get("bound") for step in trace["steps"]}
    start = max(place for place, node in enumerate(nodes) if node["fate"] == "start")
    if run.cost is None or (run.iterations and bounds.get(start) != run.iterations[-1][0]):
        return set()
    way = "state" if run.path else "move"
    children = {(node["parent"], node[way]): place for place, node in enumerate(nodes) if node["fate"] != "seen"}  # type: ignore[literal-required]
    path = [start]
    for move in moves if run.entry.search.name != "jps" else ():
        if (path[-1], move) not in children:
            break
        path.append(children[path[-1], move])
    return set(path)


class _Spot(NamedTuple):
    x: int
    y: int
    parent: int | None
    move: str  # or, above a root, what it is
    state: str  # a board's shapes, or a name
    values: str
    order: int
    is_on_path: bool
    is_dropped: bool


def tree_svg(trace: Trace, run: Run, labels: Sequence[str], columns: int) -> bytes | None:
    """`columns` are those of a board, or 0 where a state is drawn as its label. None if it would be too large."""
    nodes = trace["nodes"]
    if columns and len(nodes) * len(nodes[0]["state"]) > _MOST_TILES:
        return None
    if columns:
        states = [board_shapes(node["state"], columns, _TILE) for node in nodes]
        width, height = columns * _TILE, len(nodes[0]["state"]) // columns * _TILE
    else:
        states = [name[: _LONGEST_NAME - 1] + "…" if name[_LONGEST_NAME:] else name for name in labels[: len(nodes)]]
        width, height = round(16 + _LETTER * max(map(len, states))), 24
    values = [f"g {format_cost(one['g'])}" + (f" · h {format_cost(one['h'])}" if one["h"] else "") for one in nodes]
    across, down = max(width, 66, round(_SMALL_LETTER * max(map(len, values)))) + 14, height + 58
    places, levels = _places([node["parent"] for node in nodes])
    left, on_path, spots = min(places), _solution(trace, run), []
    orders = {step["node"]: (number, step.get("bound")) for number, step in enumerate(trace["steps"], 1)}
    for place, node in enumerate(nodes):
        order, bound = orders.get(place, (0, None))
        x, y = _MARGIN + across // 2 + round((places[place] - left) * across), _MARGIN + levels[place] * down
        role = node["fate"] if bound is None or node["parent"] is not None else f"bound {format_cost(bound)}"
        is_dropped = node["fate"] in ("seen", "cut") and place not in on_path
        spots.append(
            _Spot(
                x,
                y,
                node["parent"],
                node["move"] or role,
                states[place],
                values[place],
                order,
                place in on_path,
                is_dropped,
            )
        )
    drawn = len(trace["steps"])
    told = "Every expansion" if drawn == run.taken else f"The first {drawn} of {run.taken:,} expansions"
    caption = f"{run.entry.title}. {told}, numbered in order; a faded state was dropped."
    right = max(max(spot.x for spot in spots) + across // 2 + _MARGIN, round(6.4 * len(caption)) + 20)
    size = right, max(levels) * down + height + 24 + 2 * _MARGIN
    return render(
        "tree_svg.html", spots=spots, width=width, height=height, size=size, caption=caption, has_boards=columns
    )
