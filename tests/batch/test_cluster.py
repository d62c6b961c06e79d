"""A real Dask scheduler and real workers, on loopback, each in a folder of its own."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys

import pytest

from tests.support import PROJECT, Site, wait_until

distributed = pytest.importorskip("distributed")
BATCH = "maze random size=301x301 algorithms=astar\npuzzle random size=2x4 count=14\nhunt games=600 rabbit=five-factor"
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
        environment = {**os.environ, "PYTHONPATH": str(code)}
        self.processes.append(subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL))

    def add_worker(self, code=PROJECT):
        self.start("worker", code, self.address, "--nthreads", "2", "--no-nanny")
        with distributed.Client(self.address) as client:
            client.wait_for_workers(len(self.processes) - 1, timeout=120)


@pytest.fixture
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        process.kill()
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
