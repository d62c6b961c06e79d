import contextlib
import os
import random
import signal
import time
from pathlib import Path

import psutil
import pytest

from solvers.batch import command, store
from solvers.batch.planning import Options, tasks_of
from solvers.batch.store import Folder
from solvers.batch.workers import LocalWorkers, _started_early, head_start
from tests.support import Site, posix_only, read, wait_until

pytestmark = posix_only
BATCH, FEW = "puzzle random size=2x4 count=8\nmaze random count=8", ("--algorithms", "bfs,astar")
ENDLESS = "123456708 algorithms=iddfs\npuzzle random size=5x5 algorithms=iddfs"
NO_LIMIT = ("--max-nodes", 10**15, "--pictures", "none", "--jobs", 1)


def assert_every_page_is_of_a_whole_report(site):
    for page in site.reports():
        assert Folder(page.parent).is_whole() and site.results(page.parent.name)["runs"]


def assert_all_end(processes):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    wait_until(lambda: not any(map(is_alive, processes)), seconds=20)


def workers_of(process):
    return [child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())]


@contextlib.contextmanager
def running(site, *arguments):
    process = site.start(*arguments, start_new_session=True)
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def test_killed_at_seeded_moments_it_resumes_to_the_results_of_a_clean_run(site):
    clean, chance = Site(site.folder / "clean"), random.Random(1)
    clean.run(BATCH, *FEW)
    for reports in (0, 2, 5, 9, 13):
        with running(site, BATCH, *FEW) as process:
            wait_until(lambda reports=reports: site.out.exists() and len(site.reports()) >= reports)
            time.sleep(chance.random() / 5)
            children = psutil.Process(process.pid).children()
        assert_all_end(children)
        assert_every_page_is_of_a_whole_report(site)
    site.run(BATCH, *FEW)
    assert site.untimed_rows() == clean.untimed_rows() and set(site.snapshot()) == set(clean.snapshot())


def test_a_crash_at_any_step_of_a_write_leaves_one_whole_version_or_no_page(tmp_path, monkeypatch):
    old, new = (
        {"index.html": store._PAGE_OPENING + age, "results.json": age, "a.gif": age} for age in (b"old", b"new")
    )

    real = {name: getattr(Path, name) for name in ("write_bytes", "replace", "unlink")}

    class Crash(BaseException):
        pass

    for step in range(100):
        folder, steps = tmp_path / str(step), iter(range(step))
        Folder(folder).write(old)
        with monkeypatch.context() as patch, contextlib.suppress(Crash):
            for name in real:

                def act(*arguments, original=real[name], steps=steps, **options):
                    if next(steps, None) is None:
                        raise Crash
                    return original(*arguments, **options)

                patch.setattr(Path, name, act)
            Folder(folder).write(new)
            break
        if (folder / "index.html").exists():
            assert {name: (folder / name).read_bytes() for name in old} in (old, new)
        Folder(folder).write(new)
        assert {file.name: file.read_bytes() for file in folder.iterdir() if file.name != store.MANIFEST} == new
    assert 8 < step < 99


def test_a_failed_write_stops_the_batch_and_a_rerun_completes_it(site):
    import resource

    batch = "1203\n528417360 123456780"  # the second one's results are far larger
    site.run(batch, "--algorithms", "dfs", "--out", "warm")  # so that the cache needs no writing

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    printed = site.run(batch, "--algorithms", "dfs", "--jobs", 1, status=1, preexec_fn=small_disk)
    assert "File too large" in printed and "Traceback" not in printed and "1 problem to go" in site.page()
    assert [page.parent.name for page in site.reports()] == ["12031230"] and not list(site.out.rglob("*-part"))
    assert "1 already up to date" in site.run(batch, "--algorithms", "dfs") and len(site.reports()) == 2


def test_a_dead_worker_costs_one_problem(site):
    with running(site, f"{ENDLESS}\n123456078 algorithms=iddfs", *NO_LIMIT) as process:
        wait_until(site.reports)
        workers_of(process)[0].kill()
        printed = "".join(process.communicate(timeout=120))
    assert process.returncode == 1 and "The worker died" in printed
    assert [row["status"] for row in site.rows()] == ["solved", "error", "solved"] and len(site.reports()) == 3
    site.run(ENDLESS, "--max-nodes", 1000, "--pictures", "none")
    assert site.rows()[1]["status"] == "limit"


def test_a_worker_that_died_before_its_first_job_costs_nothing():
    with head_start(), contextlib.closing(LocalWorkers(1)) as pool:
        (early,) = _started_early
        early.process.kill()
        early.process.join()
        assert pool.submit(os.getpid).result() not in (early.process.pid, os.getpid())


def test_ctrl_c_stops_a_compiled_search_and_leaves_an_index_and_no_process(site):
    with running(site, ENDLESS, *NO_LIMIT) as process:
        wait_until(site.reports)
        children = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        printed = "".join(process.communicate(timeout=60))
    assert process.returncode == 130 and "Traceback" not in printed
    assert len(site.rows()) == 1 and "1 problem to go" in site.page()
    assert_all_end(children)
    assert "did not finish" in site.run(ENDLESS, "--baseline", "out", "--out", "next", status=2)


def test_ctrl_c_at_any_moment_of_the_start_is_obeyed_quietly(site):
    for moment in range(10):
        with running(site, ENDLESS, *NO_LIMIT) as process:
            wait_until(
                lambda process=process: psutil.Process(process.pid).memory_info().rss > 25e6
            )  # past Python's own start
            time.sleep(moment / 12)
            os.killpg(process.pid, signal.SIGINT)
            assert (process.communicate(timeout=60)[1], process.returncode) == ("", 130)


def test_a_death_while_solving_again_keeps_the_stored_results(site):
    site.write("die.py", "import os, psutil\ndef die(state, goal):\n    psutil.Process(os.getppid()).kill()")
    site.run("1203", *FEW, "--pictures", "none")
    before = site.rows()
    assert "The worker died" in site.run("1203", *FEW, "--force", "--heuristic", "die.py:die", status=1)
    assert site.rows() == before


def test_a_second_command_is_told_that_the_folder_is_in_use(site):
    with running(site, ENDLESS, *NO_LIMIT):
        wait_until(site.reports)
        assert "is in use" in site.run("1203", status=2)
    site.run("1203", *FEW, "--pictures", "none")


def test_short_memory_means_fewer_workers(monkeypatch):
    tasks = tasks_of(read("puzzle random size=4x4 count=9"), Options())
    for gigabytes, workers in ((100, 8), (2, 2), (0.1, 1)):
        monkeypatch.setattr(command, "available_memory", lambda gigabytes=gigabytes: int(gigabytes * 1e9))
        assert command._affordable_workers(tasks, Options(), 8) == workers


def test_a_search_that_outgrows_the_memory_is_an_error_not_a_smaller_budget(monkeypatch):
    import solvers
    from solvers.runtime import machine

    monkeypatch.setattr(machine, "available_memory", lambda: 10**8)
    with pytest.raises(MemoryError, match="GB"):
        solvers.solve(read("puzzle random size=5x5")[0].problem, "bfs", max_nodes=10**9)
