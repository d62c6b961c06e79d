"""One colour means one thing throughout. assets/maze-view.js holds the maze's colours too."""

import colorsys
import contextlib
import zlib
from collections.abc import Iterable, Iterator
from contextvars import ContextVar

START, GOAL, WALL, OPEN = "#f28c18", "#1f6fe0", "#14161c", "#ffffff"
ATTENTION, FAULT, MEND, CROWD = "#ffc400", "#d92d20", "#12924f", "#8a909c"
VISITED, FRONTIER, PATH, WATER, MUD = "#f4b6b0", "#5cc8a0", "#7a2fc2", "#bfe0f5", "#8a7a5c"
POINT = "#a05fe8"  # of a scatter plot, which must show on white and on black
TRAY, TILE, TILE_AT_HOME, TILE_MOVING, INK = "#2b3040", "#f4f1ea", "#bfe3cf", "#ffc978", "#1b1e27"
GRASS, BUSH, RABBIT, SIGHT = "#7fb069", "#24482a", "#ffffff", "#fff3a8"
FOX = START

_ALGORITHMS = {
    "bfs": "#3b82d6",
    "dfs": "#9c6b4e",
    "iddfs": "#c9a227",
    "dijkstra": "#62bfe0",
    "bidirectional-bfs": "#5a5fc9",
    "greedy": "#ee8a2b",
    "astar-misplaced": "#9ccb5a",
    "astar": "#2e9e5b",
    "astar-linear-conflict": "#14807f",
    "weighted-astar": "#e0524d",
    "beam": "#ee93bd",
    "ida": "#b07ae0",
    "ida-pdb": "#b0309a",
    "constructive": "#8a909c",
    "jps": "#b0309a",
    "random": "#8a909c",
    "five-factor": "#ee8a2b",
    "planner": "#3b82d6",
}
_HEURISTICS = {
    "misplaced": "#9ccb5a",
    "manhattan": "#2e9e5b",
    "linear-conflict": "#14807f",
    "pdb": "#b0309a",
    "euclidean": "#ee8a2b",
    "octile": "#3b82d6",
    "given": "#2e9e5b",
    "landmarks": "#14807f",
    "chebyshev": "#b07ae0",
}
_SPARE = ("#d4326a", "#00a6a6", "#a3851c", "#6d7ff2", "#cc5f1a", "#6a9a8b", "#c264d9", "#7c8f1d")


_spares: ContextVar[dict[str, str]] = ContextVar("spares")


def _fixed(name: str) -> str | None:
    usual = name.removesuffix("-manhattan").removesuffix("-octile").removesuffix("-given")
    return _ALGORITHMS.get(name) or _ALGORITHMS.get(usual) or _HEURISTICS.get(name)


def _owner(name: str) -> str:
    """A heuristic shares its colour with the A* that uses it."""
    return name.removeprefix("astar-")


@contextlib.contextmanager
def colours_among(names: Iterable[str]) -> Iterator[None]:
    """Within this, no two of these names share a spare colour. Each keeps its usual one if that is free."""
    spares: dict[str, str] = {}
    for owner in sorted({_owner(name) for name in names if not _fixed(name)}):
        first = zlib.crc32(owner.encode()) % len(_SPARE)
        free = (colour for colour in _SPARE[first:] + _SPARE[:first] if colour not in spares.values())
        spares[owner] = next(free, _turned(_SPARE[0], 0.382 * len(spares)))
    token = _spares.set(spares)
    try:
        yield
    finally:
        _spares.reset(token)


def _turned(colour: str, turns: float) -> str:
    """Round the colour wheel, and a little darker."""
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue + turns, light - 0.1, saturation)).hex()


def colour_of(name: str) -> str:
    """The colour of an algorithm, a rabbit or a heuristic."""
    return _fixed(name) or _spares.get({}).get(_owner(name)) or _SPARE[zlib.crc32(_owner(name).encode()) % len(_SPARE)]
