"""A real Dask scheduler and real workers, on loopback, each in a folder of its own."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys

import psutil
import pytest

from tests.judge import submissions
from tests.support import PROJECT, Site, wait_until

distributed = pytest.importorskip("distributed")
BATCH = """maze random size=301x301 algorithms=astar
puzzle random size=2x4 count=13
graph random
hunt games=600 rabbit=five-factor"""
OPTIONS = ("--algorithms", "bfs,astar", "--pictures", 8)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.start("scheduler", PROJECT, "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, role, code, *options):
        home = self.folder / f"{role}-{len(self.processes)}"
        home.mkdir()
        loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [sys.executable, "-m", "dask", role, *options, *loopback]
        environment = {**os.environ, "PYTHONPATH": str(code), "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1"}
        self.processes.append(subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL))

    def add_worker(self, code=PROJECT, options=("--nthreads", "2", "--no-nanny")):
        self.start("worker", code, self.address, *options)
        with distributed.Client(self.address) as client:
            wait_until(lambda: len(client.nthreads()) == len(self.processes) - 1)


@pytest.fixture
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            for member in (psutil.Process(process.pid), *psutil.Process(process.pid).children()):
                member.kill()
        process.wait()


def test_losing_a_worker_midway_gives_the_local_results(site, cluster):
    local = Site(site.folder / "local")
    local.run(BATCH, *OPTIONS)
    cluster.add_worker()
    cluster.add_worker()
    process = site.start(BATCH, *OPTIONS, "--scheduler", cluster.address)
    wait_until(lambda: site.reports() or process.poll() is not None)
    cluster.processes[1].kill()
    assert len(site.reports()) < 16
    printed = "".join(process.communicate(timeout=300))
    assert process.returncode == 0, printed
    assert (site.untimed_rows(), site.rows("hunts.csv")) == (local.untimed_rows(), local.rows("hunts.csv"))
    assert set(site.snapshot()) == set(local.snapshot())


def test_a_worker_of_another_version_is_refused(site, cluster):
    for part in ("solvers", "templates"):
        shutil.copytree(PROJECT / part, site.folder / "other" / part)
    site.write("other/solvers/search/newer.py", "ADDED = True\n")
    cluster.add_worker(site.folder / "other")
    assert "another version" in site.run("1203", "--scheduler", cluster.address, status=2) and not site.out.exists()


def test_a_worker_of_another_python_is_refused_before_it_is_sent_anything(site, cluster):
    preload = "from distributed import versions\n"
    preload += "versions.get_system_info = lambda real=versions.get_system_info: real() | {'python': '3.99.0'}"
    cluster.add_worker(options=("--no-nanny", "--preload", str(site.write("pretend.py", preload))))
    assert "runs Python 3.99" in site.run("1203", "--scheduler", cluster.address, status=2)


def test_a_paused_worker_is_named_and_ends_the_wait(site, cluster):
    cluster.add_worker(options=("--no-nanny", "--memory-limit", "20MB"))
    impatient = (
        "from solvers import cli\nfrom solvers.batch import cluster\ncluster._PAUSED_SECONDS = 1\nexit(cli.main())"
    )
    site.program = site.write("impatient.py", f"import sys\nsys.path.append({str(PROJECT)!r})\n{impatient}")
    printed = site.run("1203", "--scheduler", cluster.address, status=1)
    assert "has paused, for lack of memory" in printed and "higher --memory-limit" in printed


def test_a_crashing_job_fails_alone_and_its_neighbours_reach_the_workers(site, cluster):
    site.write(
        "code/limits.py", "import os\ndef check(goal):\n    if goal[0][0] == 0:\n        os.kill(os.getppid(), 9)"
    )
    site.write("code/mine.py", "def h(state, goal):\n    import limits\n    limits.check(goal)\n    return 0")
    cluster.add_worker(options=("--nthreads", "1"))
    options = "--heuristic", "code/mine.py:h", "--algorithms", "astar-h", "--pictures", "none"
    process = site.start("1023 0123\n1203\n1032", *options, "--scheduler", cluster.address)
    wait_until(lambda: site.out.exists() or process.poll() is not None)
    shutil.rmtree(site.folder / "code")
    printed = "".join(process.communicate(timeout=300))
    assert [row["status"] for row in site.rows()] == ["error", "solved", "solved"], printed


def test_each_program_gets_its_own_verdict_and_ctrl_c_ends_those_that_run(site, cluster):
    cluster.add_worker()
    submissions.judge_them_all(site, "--scheduler", cluster.address)
    submissions.interrupt_an_endless_one(site, "--scheduler", cluster.address)


def test_a_scheduler_that_does_not_answer(site):
    with contextlib.closing(socket.socket()) as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "no Dask scheduler answers" in site.run("1203", "--scheduler", address, status=2)


def test_a_missing_extra(site):
    site.write("hidden/distributed.py", "raise ImportError")
    printed = site.run(
        "1203", "--scheduler", "tcp://127.0.0.1:1", status=2, env={"PYTHONPATH": str(site.folder / "hidden")}
    )
    assert "needs the dask extra" in printed
