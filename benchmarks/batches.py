"""The whole command: pages, pictures, workers, start-up and growth."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import psutil

from benchmarks.searches import Row, milliseconds

PROGRAM = Path(__file__).parent.parent / "generate.py"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as in some containers; each start would compile all of our Python


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    parent_megabytes: float
    worker_megabytes: float
    disk_megabytes: float
    runs: pd.DataFrame  # results.csv


def _ends_soon(process: psutil.Popen) -> bool:
    """Looking at its memory any more often would take time from it."""
    for _ in range(20):
        if process.poll() is not None:
            return True
        time.sleep(0.005)
    return False


def command(problems: str, *options: str, program: Path = PROGRAM, is_first_run: bool = False) -> Usage:
    """Run it into an empty folder. Memory is the highest resident size seen, looking every 100 ms."""

    def cpu_of_children() -> float:
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "list.txt").write_text(problems)
        began, cpu, peaks = time.perf_counter(), cpu_of_children(), [0, 0]
        words, cache = [sys.executable, program, "list.txt", *options], {"PATHFOLIO_CACHE": f"{folder}/cache"}
        process = psutil.Popen(
            words, cwd=folder, stdout=subprocess.DEVNULL, env=os.environ | (cache if is_first_run else {})
        )
        while not _ends_soon(process):
            with contextlib.suppress(psutil.Error):
                for member in (process, *process.children()):
                    peaks[member is not process] = max(peaks[member is not process], member.memory_info().rss)
        seconds = time.perf_counter() - began
        if process.returncode:
            raise RuntimeError(f"the command failed on {problems!r}")
        disk = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
        runs = pd.read_csv(Path(folder, "out", "results.csv"), dtype={"directory": str})
    return Usage(seconds, cpu_of_children() - cpu, peaks[0] / 1e6, peaks[1] / 1e6, disk / 1e6, runs)


def batch_rows() -> Iterator[Row]:
    command("puzzle random size=4x4 moves=9\npuzzle random\nmaze random")  # compiles, and builds the tables
    one = command("puzzle random")
    yield "one 8-puzzle, a second run, start to end", milliseconds(one.seconds), "", ""
    alone, paired = (command("puzzle random count=100", "--jobs", jobs) for jobs in "12")
    each = (alone.cpu_seconds - one.cpu_seconds) / 99
    yield "CPU time for one more 8-puzzle, with all algorithms, pages and pictures", milliseconds(each), "", ""
    ratio = f"{alone.seconds / paired.seconds:.2f}×"
    yield "100 8-puzzles, two workers", milliseconds(paired.seconds), f"one worker {milliseconds(alone.seconds)}", ratio
    hard = command("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3 goal=blank-first")
    yield "Korf 1, all algorithms", f"{hard.seconds:.1f} s, {hard.worker_megabytes:,.0f} MB in the worker", "", ""

    def described(usage: Usage) -> str:
        return f"{usage.seconds:.1f} s, {usage.parent_megabytes:,.0f} MB in the parent"

    for work, problems in (
        ("10,000 8-puzzles beside 1,000, `astar`", ("puzzle random count=10000", "puzzle random count=1000")),
        ("a maze of 10 million cells beside 1 million", ("maze random size=3163", "maze random size=1001")),
    ):
        options = ("--algorithms", "astar") * ("astar" in work)
        large, small = (command(text, "--pictures", "none", *options) for text in problems)
        yield (
            f"{work}, no pictures",
            described(large),
            described(small),
            f"{large.seconds / small.seconds:.1f}× the time",
        )


def large_batch_rows() -> Iterator[Row]:
    usage = command("puzzle random count=10000\nmaze random size=21x21 count=10000", "--pictures", "none")
    memory = f"{usage.parent_megabytes:,.0f} MB in the parent, {usage.worker_megabytes:,.0f} MB in a worker"
    work = "10,000 8-puzzles and 10,000 21×21 mazes, all algorithms, `--pictures none`"
    yield work, f"{usage.seconds:,.0f} s, {memory}, {usage.disk_megabytes:,.0f} MB of files", "", ""
