"""A maze search, cell by cell, packed small enough for a page. assets/maze-replay.js unpacks it too."""

import base64
import math
import zlib
from dataclasses import dataclass

import numpy as np

from solvers.kinds.maze.model import Terrain
from solvers.search.records import PackedReplay

MOST_REPLAYED_CELLS = 300_000
NEVER = np.iinfo(np.int32).max


def block_side(terrain: Terrain) -> int:
    """Larger mazes are replayed in square blocks of cells, each shown from when it was first reached."""
    return math.ceil(math.sqrt(terrain.rows * terrain.columns / MOST_REPLAYED_CELLS))


def replay_shape(terrain: Terrain) -> tuple[int, int]:
    side = block_side(terrain)
    return -(-terrain.rows // side), -(-terrain.columns // side)


def pack(numbers: np.ndarray) -> str:
    """Neighbours are alike, so their differences, a byte plane at a time, deflate well."""
    differences = np.diff(numbers.astype("<i4"), prepend=np.int32(0))
    return base64.b64encode(zlib.compress(differences.view(np.uint8).reshape(-1, 4).T.tobytes(), 4)).decode()


def unpack(text: str) -> np.ndarray:
    planes = np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8).reshape(4, -1)
    return np.cumsum(planes.T.copy().view("<i4").ravel(), dtype=np.int32)


def pack_replay(terrain: Terrain, cells: np.ndarray, reached: np.ndarray, expanded_at: np.ndarray) -> PackedReplay:
    """`cells` are those that the search reached, in order, and the other arguments tell of each."""
    expanded = np.where(expanded_at, expanded_at, NEVER)
    side, (rows, columns) = block_side(terrain), replay_shape(terrain)
    if side > 1:
        blocks = cells // terrain.columns // side * columns + cells % terrain.columns // side
        first = np.full((2, rows * columns), NEVER, np.int32)
        np.minimum.at(first[0], blocks, reached)
        np.minimum.at(first[1], blocks, expanded)
        cells = np.flatnonzero(first[0] != NEVER)
        reached, expanded = first[:, cells]
    waited = np.where(expanded == NEVER, 0, expanded - reached)
    return PackedReplay(cells=pack(cells), reached=pack(reached), waited=pack(waited))


def pack_values(
    packed: PackedReplay,
    terrain: Terrain,
    g: np.ndarray,
    h: np.ndarray,
    revisions: list[np.ndarray],
    sides: np.ndarray | None,
) -> None:
    """Add g and h, in units well below the digits that a page shows, so that f is not summed from rounded parts.

    `revisions` are the cells whose g was replaced, the moments of that, and the g that they had.
    """
    revised, moments, replaced = revisions
    every = np.concatenate([g, h, replaced])
    unit = 1 if (every % 1 == 0).all() else 10.0 ** (min(0, math.floor(math.log10(terrain.cheapest))) - 6)
    packed["unit"] = unit = max(unit, every.max() / (2**31 - 1))
    packed["g"], packed["h"], packed["revised_from"] = (pack(np.rint(part / unit)) for part in (g, h, replaced))
    packed["revised"], packed["revised_at"] = pack(revised), pack(moments)
    if sides is not None:
        packed["sides"] = pack(sides)


@dataclass(frozen=True)
class Replay:
    """For each cell or block, the number of expansions after which it was reached, and expanded."""

    reached: np.ndarray
    expanded: np.ndarray

    @classmethod
    def unpacked(cls, terrain: Terrain, packed: PackedReplay) -> "Replay":
        cells, reached, waited = map(unpack, (packed["cells"], packed["reached"], packed["waited"]))
        times = np.full((2, math.prod(replay_shape(terrain))), NEVER, np.int32)
        times[:, cells] = reached, np.where(waited, reached + waited, NEVER)
        return cls(*times.reshape(2, *replay_shape(terrain)))
