"""What judging a program costs beyond the program's own time."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.batches import PROGRAM, command
from benchmarks.searches import Row, milliseconds

_EXAMPLES = PROGRAM.parent / "inputs" / "solvers"
_PROBLEMS, _SUBMISSIONS = 100, 5


def judging_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        sorts = [("21×21 mazes, in Python", "maze random", f"'{sys.executable}' -S '{_EXAMPLES / 'solve.py'}'")]
        if compiler := shutil.which("cc"):
            subprocess.run([compiler, "-O2", "-o", Path(folder, "solve"), _EXAMPLES / "solve.c"], check=True)
            sorts.append(("8-puzzles, in C", "puzzle random", f"'{Path(folder, 'solve')}'"))
        for name, line, program in sorts:
            problems, options = (
                f"{line} count={_PROBLEMS}",
                ("--algorithms", "astar", "--pictures", "none", "--jobs", "1"),
            )
            command(line, *options, "--solver", f"warm={program}")
            without = min(command(problems, *options).seconds for _ in range(3))
            for count in (1, _SUBMISSIONS):
                submissions = [f"--solver=submission{number}={program}" for number in range(count)]
                usages = [command(problems, *options, *submissions) for _ in range(3)]
                ours = min(
                    usage.seconds - usage.runs.query("algorithm.str.startswith('submission')").seconds.sum()
                    for usage in usages
                )
                each = (ours - without) / (count * _PROBLEMS)
                yield (
                    f"judging a run, beyond the program's time: {count} × {_PROBLEMS} {name}",
                    milliseconds(each),
                    "",
                    "",
                )
