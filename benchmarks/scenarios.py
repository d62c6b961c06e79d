"""Moving AI scenarios through the command, beside Warthog."""

import io
import statistics
import subprocess
import timeit
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

import solvers
from benchmarks.batches import command
from benchmarks.searches import Row, milliseconds
from solvers.kinds.maze import generators
from solvers.kinds.maze.floods import landmarks_of
from solvers.kinds.maze.jump_points import jump_points_of
from solvers.kinds.maze.model import Maze, Terrain

_MAPS = ("Berlin_0_256", "8room_000", "random512-10-0")
_RIVALS = {"astar": "astar", "jps": "jps2+", "astar-landmarks": "astar"}  # ours, and Warthog's
_REPEATS, _SEEDED_SIDE, _SEEDED_ROWS = 3, 256, 900


def files_in(folder: Path) -> list[Path]:
    return [(folder / f"{name}.map.scen").resolve() for name in _MAPS]


def seeded(folder: Path) -> Path:
    side, is_open = _SEEDED_SIDE, generators.scattered(_SEEDED_SIDE, _SEEDED_SIDE, 1, 0.2)
    rows = ("".join(row) for row in np.where(is_open, ".", "@"))
    (folder / "seeded.map").write_text("\n".join([f"type octile\nheight {side}\nwidth {side}\nmap", *rows, ""]))
    cells, terrain, lines = np.argwhere(is_open), Terrain.of(is_open), ["version 1"]
    for start, goal in cells[np.random.RandomState(1).randint(len(cells), size=(_SEEDED_ROWS, 2))].tolist():
        if cost := solvers.solve(Maze(terrain, tuple(start), (tuple(goal),), diagonal=True), "jps").cost:
            fields = int(cost / 4), "seeded.map", side, side, *start[::-1], *goal[::-1], f"{cost:.8f}"
            lines.append("\t".join(map(str, fields)))
    (folder / "seeded.map.scen").write_text("\n".join([*lines, ""]))
    return folder / "seeded.map.scen"


def _warthog(program: str, algorithm: str, file: Path, costs: pd.Series) -> float:
    """It prints no paths, so its costs are held against those of ours, which were replayed."""
    arguments = [program, "--alg", algorithm, "--scen", str(file), "--map", str(file.with_suffix(""))]
    table = pd.read_csv(
        io.StringIO(subprocess.run(arguments, capture_output=True, text=True, check=True).stdout), sep="\t"
    )
    if not np.allclose(table["pcost"], costs, rtol=1e-4):
        raise RuntimeError(f"Warthog's {algorithm} and Pathfolio disagree on {file}")
    return table["nanos"].sum() / 1e9


def _about_the_tables(algorithm: str, file: Path) -> str:
    terrain = cast(Maze, solvers.read(file)[0]).terrain
    if algorithm == "jps":
        seconds = min(timeit.repeat(lambda: jump_points_of.__wrapped__(terrain, ()), number=1, repeat=_REPEATS))
        size = sum(table.nbytes for table in jump_points_of(terrain, ()))
    elif algorithm.endswith("landmarks"):
        built = landmarks_of(terrain, True, False)
        seconds, size = built.seconds, built.distances.nbytes
    else:
        return ""
    return f"; its tables take {milliseconds(seconds)} and {size / 1e6:.0f} MB"


def scenario_rows(files: list[Path], programs: Mapping[str, str | None]) -> Iterator[Row]:
    """`programs` has Warthog's program for each of its algorithms."""
    ratios: dict[str, list[float]] = {name: [] for name in _RIVALS}
    for file in files:
        name, peers = file.name.removesuffix(".map.scen"), dict[str, float]()
        for algorithm, rival in _RIVALS.items():
            options = "--algorithms", algorithm, "--pictures", "none", "--jobs", "1"
            tables = [command(f'maze "{file}"', *options).runs for _ in range(_REPEATS)]
            seconds, work = statistics.median(table["seconds"].sum() for table in tables), f"`{algorithm}`, {name}"
            work += _about_the_tables(algorithm, file)
            if not (warthog := programs[rival]):
                yield work, milliseconds(seconds), "", ""
                continue
            if rival not in peers:
                peers[rival] = statistics.median(
                    _warthog(warthog, rival, file, tables[0]["cost"]) for _ in range(_REPEATS)
                )
            ratios[algorithm].append(peers[rival] / seconds)
            yield (
                work,
                milliseconds(seconds),
                f"Warthog's {rival} {milliseconds(peers[rival])}",
                f"{ratios[algorithm][-1]:.2f}×",
            )
    for algorithm, each in (pair for pair in ratios.items() if pair[1]):
        yield (
            f"`{algorithm}`, geometric mean",
            "",
            f"Warthog's {_RIVALS[algorithm]}",
            f"{statistics.geometric_mean(each):.2f}×",
        )
