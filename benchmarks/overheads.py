"""What the command spends around the search, beside the first release; and how that grows."""

import io
import re
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.batches import PROGRAM, Usage, command
from benchmarks.searches import Row

_FIRST_RELEASE, _REPEATS = "67f9484", 3
_HARDEST = "0 12 9 13 15 11 10 14 3 7 5 6 4 8 2 1 expect=80"
_FINISHED_AT_CTRL_C = 20_000


def _first_release(folder: Path) -> Path | None:
    """None outside a clone."""
    archive = subprocess.run(["git", "archive", _FIRST_RELEASE], cwd=PROGRAM.parent, capture_output=True)
    if archive.returncode:
        return None
    tarfile.open(fileobj=io.BytesIO(archive.stdout)).extractall(folder)  # noqa: SIM115
    return folder / PROGRAM.name


def overhead_rows(scenario: Path) -> Iterator[Row]:
    def described(usage: Usage) -> str:
        return f"{usage.cpu_seconds:.2f} s, {usage.disk_megabytes:.1f} MB"

    batches = {
        f"{scenario.name}, `astar,jps`, no pictures": (
            f'maze "{scenario}"',
            "--algorithms",
            "astar,jps",
            "--pictures",
            "none",
        ),
        "thirty 8-puzzles": ("puzzle random count=30",),
        "forty 21×21 mazes": ("maze random size=21x21 count=40",),
        "one 8-puzzle": ("puzzle random",),
    }
    with tempfile.TemporaryDirectory() as folder:
        programs = list(filter(None, (PROGRAM, _first_release(Path(folder)))))
        for work, arguments in batches.items():
            # The first turn compiles.
            turns = [[command(*arguments, program=program) for program in programs] for _ in range(1 + _REPEATS)][1:]
            ours, *others = (
                sorted(usages, key=lambda usage: usage.cpu_seconds)[_REPEATS // 2] for usages in zip(*turns)
            )
            beside = [
                (f"0.1.0 {described(one)}", f"{ours.cpu_seconds / one.cpu_seconds:.0%} of the time") for one in others
            ]
            yield f"CPU time and files: {work}", described(ours), *next(iter(beside), ("", ""))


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
