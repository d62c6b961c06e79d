"""Run the benchmarks and print a Markdown table. `make bench` sets up the peers and calls this."""

import argparse
import itertools
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    batches,
    features,
    graphs,
    grids,
    hunts,
    judging,
    levels,
    overheads,
    own_problems,
    scenarios,
    searches,
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--peers", required=True, metavar="PYTHON", help="an interpreter with benchmarks/requirements.txt")
parser.add_argument("--korf", type=Path, metavar="FILE", help="Korf's 100 15-puzzles; seeded boards by default")
parser.add_argument("--korf24", type=Path, metavar="FILE", help="Korf and Felner's 24-puzzles, for the large tables")
parser.add_argument("--large-batch", action="store_true", help="also run 20,000 problems, which takes minutes")
parser.add_argument("--movingai", type=Path, metavar="FOLDER", help="with three scenarios; a seeded one by default")
parser.add_argument("--warthog", metavar="PROGRAM", help="the reference C++ code for A* on scenarios")
parser.add_argument("--warthog-jps", metavar="PROGRAM", help="the same for jump point search")
arguments = parser.parse_args()
scratch = tempfile.TemporaryDirectory()
files = scenarios.files_in(arguments.movingai) if arguments.movingai else [scenarios.seeded(Path(scratch.name))]

libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "matplotlib", "Pillow"))
print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, {libraries}\n")
print("| work | Pathfolio | beside | ratio |\n| --- | --- | --- | --- |")
for row in itertools.chain(
    searches.pattern_rows(arguments.korf),
    searches.large_table_rows(arguments.korf24) if arguments.korf24 else (),
    searches.puzzle_rows(arguments.peers),
    grids.grid_rows(arguments.peers),
    scenarios.scenario_rows(files, {"astar": arguments.warthog, "jps2+": arguments.warthog_jps}),
    graphs.graph_rows(),
    own_problems.own_problem_rows(arguments.peers),
    levels.level_rows(),
    hunts.hunt_rows(),
    batches.batch_rows(),
    features.feature_rows(),
    overheads.overhead_rows(files[len(files) // 2]),
    overheads.growth_rows(),
    judging.judging_rows(),
    batches.large_batch_rows() if arguments.large_batch else (),
):
    print(f"| {' | '.join(row)} |", flush=True)
