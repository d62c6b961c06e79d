"""A search tree as an SVG file. assets/tree.js draws the same tree in a page, to be explored."""

from collections.abc import Sequence
from typing import NamedTuple

from solvers.reports.pages import render
from solvers.reports.problem.boards import board_shapes
from solvers.reports.words import numbers_for
from solvers.search.records import Drawing, Trace
from solvers.search.result import Json, Run, format_cost

_TILE, _LETTER, _MARGIN = 15, 7.5, 30
_CELL, _LINE, _LETTER_OF_A_LINE = 12, 10, 5.5  # of a user's drawing, here and in tree.js
_SMALL_LETTER, _LONGEST_ACTION = 6.2, 16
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


def solution_in(trace: Trace, run: Run) -> list[int]:
    """The nodes of the run's path, as far as the trace holds it. Two actions may lead to one state."""
    nodes, is_by_states = trace["nodes"], run.path is not None and run.action_names is None
    moves = run.actions if run.path else run.moves[: 3 * len(nodes)].split()
    bounds = {step["node"]: step.get("bound") for step in trace["steps"]}
    start = max(place for place, node in enumerate(nodes) if node["fate"] == "start")
    if run.cost is None or (run.iterations and bounds.get(start) != run.iterations[-1][0]):
        return []
    children = {
        (node["parent"], node["state"] if is_by_states else node["move"]): place
        for place, node in enumerate(nodes)
        if node["fate"] != "seen"
    }
    path = [start]
    for move in moves if run.entry.search.name != "jps" else ():
        if (path[-1], move) not in children:
            break
        path.append(children[path[-1], move])
    return path


def size_of(drawings: Sequence[Drawing]) -> tuple[int, int]:
    """Of a node that can hold any of them."""
    rows, columns = max(map(len, drawings)), max(len(row) for drawing in drawings for row in drawing)
    if any(isinstance(drawing[0], list) for drawing in drawings):
        return columns * _CELL + 4, rows * _CELL + 4
    return round(columns * _LETTER_OF_A_LINE) + 8, rows * _LINE + 8


class _Spot(NamedTuple):
    x: int
    y: int
    parent: int | None
    move: str  # or, above a root, what it is
    state: object  # a board's shapes, a user's drawing, or a name
    values: str
    order: int
    is_on_path: bool
    is_dropped: bool


def tree_svg(trace: Trace, run: Run, labels: Sequence[str], columns: int, tree: Json) -> bytes | None:
    """`columns` are those of a board, or else 0. `tree` is the page's, if it has one. None if it would be too large."""
    nodes, drawings, numbers = trace["nodes"], tree.get("drawings"), dict[str, str]()
    states: Sequence[object]
    if columns and len(nodes) * len(nodes[0]["state"]) > _MOST_TILES:
        return None
    if columns:
        states = [board_shapes(node["state"], columns, _TILE) for node in nodes]
        width, height = columns * _TILE, len(nodes[0]["state"]) // columns * _TILE
    elif drawings and sum(len(row) for node in nodes for row in drawings[node["drawing"]]) <= _MOST_TILES:
        states, (width, height) = [drawings[node["drawing"]] for node in nodes], size_of(drawings)
    else:
        numbers = numbers_for(labels[: len(nodes)])
        states = names = [numbers.get(name, name) for name in labels[: len(nodes)]]
        width, height = round(16 + _LETTER * max(map(len, names))), 24
    values = [f"g {format_cost(one['g'])}" + (f" · h {format_cost(one['h'])}" if one["h"] else "") for one in nodes]
    longest_action = min(_LONGEST_ACTION, max(len(node["move"] or "") for node in nodes))
    letters = max(*map(len, values), 2 * longest_action)  # an action stands half way along its edge
    across, down = max(width, 66, round(_SMALL_LETTER * letters)) + 14, height + 58
    places, levels = _places([node["parent"] for node in nodes])
    left, on_path, spots = min(places), set(solution_in(trace, run)), []
    orders = {step["node"]: (number, step.get("bound")) for number, step in enumerate(trace["steps"], 1)}
    for place, node in enumerate(nodes):
        order, bound = orders.get(place, (0, None))
        x, y = _MARGIN + across // 2 + round((places[place] - left) * across), _MARGIN + levels[place] * down
        role = node["fate"] if bound is None or node["parent"] is not None else f"bound {format_cost(bound)}"
        is_dropped = node["fate"] in ("seen", "cut") and place not in on_path
        words = node["move"] or role, states[place], values[place]
        spots.append(_Spot(x, y, node["parent"], *words, order, place in on_path, is_dropped))
    drawn = len(trace["steps"])
    told = "Every expansion" if drawn == run.taken else f"The first {drawn} of {run.taken:,} expansions"
    caption = f"{run.entry.title}. {told}, numbered in order; a faded state was dropped."
    notes = [caption, *(f"{number} is {name}" for name, number in numbers.items())]
    right = max(max(spot.x for spot in spots) + across // 2 + _MARGIN, round(6.4 * max(map(len, notes))) + 20)
    size = right, max(levels) * down + height + 10 + 14 * len(notes) + 2 * _MARGIN
    shown = {"spots": spots, "notes": notes, "has_boards": columns, "colours": tree.get("colours")}
    return render("tree_svg.html", width=width, height=height, size=size, **shown)
