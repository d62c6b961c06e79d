"""Running the command, and reading text as it would."""

import contextlib
import csv
import io
import json
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from solvers import cli
from solvers.batch import command, workers
from solvers.formats.entries import Entry, Rejection
from solvers.kinds.reading.reader import Reader
from solvers.runtime import notices

PROJECT = Path(__file__).parent.parent
PROGRAM = PROJECT / "generate.py"
PUBLIC_DATA = Path(os.environ.get("PATHFOLIO_DATA", PROJECT.parent / "shared" / "data"))
needs_public_data = pytest.mark.skipif(not PUBLIC_DATA.is_dir(), reason="no public data; set PATHFOLIO_DATA")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
_NEEDS_PROCESSES = {"--problem", "--heuristic", "--maze-heuristic", "--solver", "--scheduler", "--jobs"}


class WorkersInThisProcess(workers.NoWorkers):
    """Calls and their results are copied, as between processes."""

    capacity = 2

    def submit(self, call):
        return super().submit(lambda: pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(call))())))


class Site:
    """A working folder with an out/ in it."""

    def __init__(self, folder, program=PROGRAM):
        folder.mkdir(exist_ok=True)
        self.folder, self.out, self.program = folder, folder / "out", program

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        return file

    def start(self, text, *options, **popen):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        popen["env"] = {**os.environ, "PYTHONIOENCODING": "utf-8", **popen.get("env", {})}
        with self.write("stdin.list", text).open("rb") as stdin:
            words = [sys.executable, self.program, *map(str, options)]
            return subprocess.Popen(words, stdin=stdin, cwd=self.folder, **pipes, **popen)

    def run(self, text, *options, status=0, **popen):
        """What the command printed, on both streams. It gets a process of its own only where that could matter."""
        if popen or self.program != PROGRAM or _NEEDS_PROCESSES & set(options):
            process = self.start(text, *options, **popen)
            printed, ended = "".join(process.communicate(timeout=600)), process.returncode
        else:
            printed, ended = self._in_this_process(text, list(map(str, options)))
        assert status in (ended, None), printed
        return printed

    def _in_this_process(self, text, options):
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        out, errors = io.StringIO(), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, self.write("stdin.list", text).open(encoding="utf-8") as stdin:
            patch.chdir(self.folder)
            patch.setattr(command, "LocalWorkers", lambda *_: WorkersInThisProcess())
            patch.setattr(workers, "head_start", contextlib.nullcontext)
            patch.setattr(notices, "listeners", [])
            for name, stream in (("stdin", stdin), ("stdout", out), ("stderr", errors)):
                patch.setattr(sys, name, stream)
            try:
                ended = cli.main(options)
            except SystemExit as stop:
                ended = stop.code
            finally:
                for number, handler in handlers.items():
                    signal.signal(number, handler)
        return out.getvalue() + errors.getvalue(), ended

    def rows(self, name="results.csv"):
        return list(csv.DictReader(io.StringIO((self.out / name).read_text("utf-8"))))

    def untimed_rows(self):
        return [{**row, "seconds": None} for row in self.rows()]

    def results(self, directory):
        return json.loads((self.out / directory / "results.json").read_text("utf-8"))

    def page(self, name="index.html"):
        return (self.out / name).read_text("utf-8")

    def snapshot(self):
        files = (file for file in self.out.rglob("*") if file.is_file())
        return {file.relative_to(self.out).as_posix(): (file.stat().st_mtime_ns, file.read_bytes()) for file in files}

    def reports(self):
        return sorted(self.out.glob("*/index.html"))


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def read(data, **reader):
    return list(Reader(**reader).read_stream(io.BytesIO(data if isinstance(data, bytes) else data.encode())))


def entry_of(data, **reader):
    (item,) = read(data, **reader)
    assert isinstance(item, Entry), item
    return item


def problem_of(data, **reader):
    return entry_of(data, **reader).problem


def rejection_of(data):
    (item,) = read(data)
    assert isinstance(item, Rejection), item
    return str(item)
