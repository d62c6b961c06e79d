"""What the command spends around the search, beside the last release; and how that grows."""

import io
import re
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.batches import PROGRAM, Usage, command
from benchmarks.searches import Row, milliseconds

_LAST_RELEASE, _REPEATS = "d60bfbd", 3
_HARDEST = "0 12 9 13 15 11 10 14 3 7 5 6 4 8 2 1 expect=80"
_FINISHED_AT_CTRL_C = 20_000


_FROM_PYTHON = """
import time, solvers
def tiles(board, goal):
    homes = {tile: (y, x) for y, row in enumerate(goal) for x, tile in enumerate(row)}
    return sum(cells((y, x), homes[tile]) for y, row in enumerate(board) for x, tile in enumerate(row) if tile)
def cells(cell, goal):
    return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])
maze = solvers.make_maze([[0] * 1024] * 1024, (0, 0), (1, 1))
for problem, heuristic in ((solvers.make_puzzle("528417360"), tiles), (maze, cells)):
    times = []
    for _ in range(5):
        began = time.perf_counter()
        assert solvers.solve(problem, heuristic=heuristic).optimal
        times.append(time.perf_counter() - began)
    print(min(times))
"""


def _last_release(folder: Path) -> list[Path]:
    """Its command; or nothing, outside a clone."""
    archive = subprocess.run(["git", "archive", _LAST_RELEASE], cwd=PROGRAM.parent, capture_output=True)
    if archive.returncode:
        return []
    tarfile.open(fileobj=io.BytesIO(archive.stdout)).extractall(folder)  # noqa: SIM115
    return [folder / PROGRAM.name]


def overhead_rows(scenario: Path) -> Iterator[Row]:
    def row(work: str, seconds: Sequence[float]) -> Row:
        beside = [(f"{_LAST_RELEASE} {milliseconds(old)}", f"{old / seconds[0]:.2f}×") for old in seconds[1:]]
        return work, milliseconds(seconds[0]), *next(iter(beside), ("", ""))

    def sample(program: Path) -> str:
        return program.with_name("input.txt").read_text("utf-8").replace("inputs/", f"{program.parent}/inputs/")

    def from_python(program: Path) -> list[float]:
        return list(
            map(float, subprocess.check_output([sys.executable, "-c", _FROM_PYTHON], cwd=program.parent).split())
        )

    with tempfile.TemporaryDirectory() as folder:
        programs, jumps = [PROGRAM, *_last_release(Path(folder))], ("--algorithms", "jps", "--pictures", "none")
        turns = [
            [command(f'maze "{scenario}"', *jumps, program=one).cpu_seconds for one in programs]
            for _ in range(_REPEATS)
        ]
        yield row(f"CPU time: `jps` on {scenario.name}, no pictures", np.min(turns, axis=0))
        for work, text in (("one 8-puzzle", "321504867 123405678"), ("one maze", "maze random"), ("input.txt", "")):
            usages = [command(text or sample(one), program=one, is_first_run=True) for one in programs]
            yield row(f"with an empty cache: {work}", [usage.seconds for usage in usages])
        works = "an 8-puzzle of 22 moves", "two moves in a 1024×1024 maze"
        for work, seconds in zip(works, zip(*map(from_python, programs))):
            yield row(f"`solve` with a heuristic in Python: {work}", seconds)


def growth_rows() -> Iterator[Row]:
    def described(usage: Usage) -> str:
        return f"{usage.seconds:.1f} s, {max(usage.parent_megabytes, usage.worker_megabytes):,.0f} MB"

    cells, usages = np.full((2048, 2049), ord("."), np.uint8), []
    cells[0, 0], cells[:, -1] = ord("S"), ord("\n")
    with tempfile.TemporaryDirectory() as folder:
        for goals in (np.s_[0, 1024], np.s_[0, 1024], np.s_[:, 1024:-1], np.s_[:, 1024:-1]):  # each first to compile
            cells[goals] = ord("E")
            Path(folder, "maze.txt").write_bytes(cells.tobytes())
            usages.append(command(f"maze {Path(folder, 'maze.txt')}"))
    one, many = usages[1::2]
    yield (
        "a 2048×2048 maze whose right half is goals",
        described(many),
        f"one goal {described(one)}",
        f"{many.seconds / one.seconds:.1f}× the time",
    )
    hardest = command(_HARDEST, "--algorithms", "ida-pdb").runs.iloc[0]
    yield (
        f"`ida-pdb`, a 15-puzzle of 80 moves: {hardest.generated / 1e6:,.0f} million nodes",
        f"{hardest.seconds:.1f} s",
        "",
        "",
    )
    yield f"Ctrl-C after {_FINISHED_AT_CTRL_C:,} of 100,000 problems", f"{_seconds_to_stop():.2f} s", "", ""


def _seconds_to_stop() -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "list.txt").write_text("puzzle random size=3x4 count=100000")
        arguments = [
            sys.executable,
            str(PROGRAM),
            "list.txt",
            "--algorithms",
            "greedy,weighted-astar",
            "--pictures",
            "none",
        ]
        with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            counts = (re.match(r"\[ *(\d+)/", line) for line in process.stdout or ())
            next(count for count in counts if count and int(count[1]) >= _FINISHED_AT_CTRL_C)
            began = time.perf_counter()
            process.send_signal(signal.SIGINT)
            process.communicate()
            return time.perf_counter() - began
