import gzip
import os
import subprocess
import sys

import pytest

from solvers.search.catalogue import HEURISTICS, SEARCHES
from tests.support import PROJECT, posix_only

QUICK = ("--pictures", "none")
COLUMNS = "directory source kind algorithm status cost steps optimal expanded generated peak_frontier seconds"
MINE = """
def with_blank(state, goal):
    return sum(a != b for row, wanted in zip(state, goal) for a, b in zip(row, wanted))

def broken(state, goal):
    return 1 / state[0][0]

def taxicab(cell, goal):
    return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])
"""


def test_the_classic_puzzles(site):
    printed = site.run("", PROJECT / "inputs" / "puzzles" / "classic.txt", *QUICK)
    assert "5 of 5 checks passed" in printed and "python -m http.server --directory out 8000" in printed
    rows = site.rows()
    assert list(rows[0]) == f"{COLUMNS} name page optimum bucket max_depth".split() and len(rows) == 5 * 14
    astar = [
        (r["directory"], r["status"], r["cost"], r["optimal"]) for r in rows if r["algorithm"] == "astar-manhattan"
    ]
    assert astar == [
        ("321504867123405678", "solved", "28", "true"),
        ("528417360123456780", "solved", "22", "true"),
        ("321540687123405678", "unsolvable", "", ""),
        ("528413760123456780", "unsolvable", "", ""),
        ("283164705123804765", "solved", "5", "true"),
    ]
    results = site.results("283164705123804765")
    assert (results["format"], results["kind"], results["start"]) == (1, "puzzle", [[2, 8, 3], [1, 6, 4], [7, 0, 5]])
    assert results["runs"][0]["moves"] == "U U L D R" and set(COLUMNS.split()[3:]) < set(results["runs"][0])
    assert "swapped, the board can be solved" in site.page("321540687123405678/index.html")


def test_the_help_is_short_and_loads_nothing_slow_and_the_list_is_whole(site):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", PROJECT / "generate.py", "--help"], capture_output=True, text=True
    )
    assert "examples" in done.stdout and len(done.stdout.splitlines()) < 70
    listed = site.run("", "--list")
    assert all(name in listed for name in [*SEARCHES, *(heuristic.name for heuristic in HEURISTICS)])
    assert "argparse" in done.stderr and not any(name in done.stderr for name in ("numba", "pandas", "matplotlib"))


def test_a_bad_line_costs_only_itself(site):
    printed = site.run("123455780\n123456708\n", *QUICK, status=2)
    assert "stdin:1: error: tile 5 appears twice" in printed and "stdin:2: No goal was given" in printed
    assert {row["source"] for row in site.rows()} == {"stdin:2"} and "tile 5 appears twice" in site.page()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("123455780", (), "no valid problem"),
        ("", (), "empty"),
        ("123456708", ("--algorithms", "jps"), "applies"),
        ("123456708", ("--algorithms", "a*"), "no algorithm"),
        ("123456708", ("--goal", "spiral"), "unknown"),
        ("123456708", ("--require", "admissible", "--algorithms", "bfs"), "no heuristic to judge"),
        (
            "S.E",
            ("--require", "admissible", "--heuristic", f"{PROJECT}/inputs/heuristics.py:rows_only"),
            "--maze-heuristic",
        ),
        ("123456708", ("--jobs", "0"), "above 0"),
        ("123456708", ("--heuristic", "missing.py:h"), "cannot read"),
        ("123456708\npuzzle random count=200001", (), "stdin:2: error: the batch is past the limit"),
    ],
)
def test_a_batch_that_cannot_start_touches_nothing(site, text, options, message):
    assert message in site.run(text, *options, status=2) and not site.out.exists()


def test_a_problem_given_twice_is_solved_once_and_keeps_each_lines_rows_and_checks(site):
    printed = site.run(
        "123456708 algorithms=bfs expect=1\n1 2 3/4 5 6/7 0 8 algorithms=dfs,bfs expect=2", *QUICK, status=1
    )
    assert [(row["source"], row["algorithm"]) for row in site.rows()] == [
        ("stdin:1", "bfs"),
        ("stdin:2", "bfs"),
        ("stdin:2", "dfs"),
    ]
    assert len(site.reports()) == 1 and "stdin:2: check failed" in printed and "the optimum is 1" in site.page()


def test_a_folder_is_read_in_name_order_less_named_files_and_the_output(site):
    site.write("b/list.txt", "maze ../a/no-ends.txt start=1,1 goal=1,2")
    site.write("a/no-ends.txt", "####\n#..#\n####")
    site.write("a/z.CSV", "S,.\n.,E")
    site.write("notes.md", "not an input")
    for _ in range(2):
        site.run("", ".", "--algorithms", "bfs")
        assert [row["source"].replace("\\", "/") for row in site.rows()] == ["a/z.CSV:1", "b/list.txt:1"]


def test_a_folder_that_is_also_the_site_skips_only_our_tables(site):
    site.write("out/results-room.txt", "S.\n.E")
    for _ in range(2):
        site.run("", "out", "--algorithms", "bfs", *QUICK)
        assert [row["cost"] for row in site.rows()] == ["2"]


def test_results_and_pictures_are_the_same_with_any_number_of_workers(site):
    batch = "puzzle random size=2x4 count=3\nmaze random count=3 loops=0.2 moves=8\nhunt games=600 rabbit=five-factor"
    seen = []
    for jobs in (1, 3):
        site.run(batch, "--jobs", jobs, "--force", "--algorithms", "dfs,astar,jps")
        timeless = (".gif", ".png", ".record.js", "steps.csv", "nodes.svg", "frontier.svg", "hunts.csv")
        seen.append(
            (site.untimed_rows(), {name: file[1] for name, file in site.snapshot().items() if name.endswith(timeless)})
        )
    assert seen[0] == seen[1] and len(seen[0][1]) > 70


def test_pictures_are_spread_over_the_batch(site):
    site.run("maze random size=5x5 count=6", "--pictures", 2, "--algorithms", "bfs")
    assert [(site.out / row["directory"] / "bfs.gif").exists() for row in site.rows()] == [True, False, False] * 2


def test_verbose_prints_the_path_board_by_board(site):
    printed = site.run("123456078", "--algorithms", "bfs", "--verbose", *QUICK)
    assert "bfs: solved, cost 2" in printed and "1 R     1 2 3/4 5 6/7 0 8" in printed


def test_a_budget_past_what_can_be_stored_is_not_cut_in_silence(site):
    assert "stop at 1,073,741,823" in site.run("123456078", "--algorithms", "bfs", "--max-nodes", 2 * 10**9, *QUICK)
    assert "stop at" not in site.run("123456078", "--algorithms", "bfs", "--max-nodes", 10**9, *QUICK)


def test_a_long_path_is_cut_on_the_page_and_whole_in_its_csv(site):
    site.run("528417360 123456780")
    folder, steps = (
        site.out / "528417360123456780",
        next(int(r["steps"]) for r in site.rows() if r["algorithm"] == "dfs"),
    )
    lines = gzip.decompress((folder / "dfs-steps.csv.gz").read_bytes()).decode().splitlines()
    assert steps > 90_000 and len(lines) == steps + 2 and lines[-1].endswith(f"1 2 3 4 5 6 7 8 0,{steps},0,{steps}")
    assert "left out" in site.page(f"{folder.name}/dfs.html")
    assert sum(file.stat().st_size for file in folder.iterdir()) < 3.5e6


@posix_only
def test_it_works_with_no_writable_cache(site, scratch):
    cache = site.write("a-file", "") / "cache"
    printed = site.run("867254301 expect=31", "--algorithms", "ida-pdb", *QUICK, env={"PATHFOLIO_CACHE": str(cache)})
    assert "1 of 1 check passed" in printed
    assert not list(scratch.iterdir())


def test_workers_compile_and_build_once_and_a_second_run_not_at_all(site):
    environment = {"PATHFOLIO_CACHE": str(site.folder / "cache"), "NUMBA_DEBUG_CACHE": "1", "PYTHONUNBUFFERED": "1"}
    options = "--algorithms", "ida-pdb", "--jobs", 2, "--force", *QUICK
    first, second = (site.run("puzzle random count=4", *options, env=environment) for _ in range(2))
    assert "Compiling" in first and "Building" in first and first.count("data saved") == 3
    assert "data loaded" in second and not any(word in second for word in ("Compiling", "Building", "data saved"))
    for code in (site.folder / "cache").rglob("*.nbc"):  # still a pickle, but of damaged machine code
        whole = code.read_bytes()
        first = whole.index(b"\x7fELF") + 64 if b"\x7fELF" in whole else 0
        code.write_bytes(whole[:first] + bytes(400) + whole[first + 400 :])
    assert "Compiling" in site.run("puzzle random count=4", *options, env=environment)


def test_a_users_heuristic_joins_the_runs_and_is_audited(site):
    site.write("mine.py", MINE)
    options = "--heuristic", "mine.py:with_blank", "--maze-heuristic", "mine.py:taxicab"
    batch = "4 5 0/1 2 3\nmaze random size=9x9 generator=scatter moves=8"
    assert "Audit of with_blank on 2×3 puzzles: admissible: no" in site.run(batch, *options)
    assert {"astar-with_blank", "astar-taxicab"} < {row["algorithm"] for row in site.rows()}
    audits = site.results("2x3-450123123450")["audits"]
    assert (audits["with_blank"]["admissible"], audits["manhattan"]["admissible"]) == (False, True)
    assert "with_blank is not admissible" in site.page("2x3-450123123450/audit.html")
    printed = site.run(batch, *options, "--require", "admissible", status=1)
    assert "with_blank is not admissible" in printed and "taxicab is not admissible" in printed


def test_an_unproven_heuristic_proves_no_optimum(site):
    site.write("mine.py", MINE)
    printed = site.run(
        "4 5 0/1 2 3 expect=21", "--heuristic", "mine.py:with_blank", "--algorithms", "ida-with_blank", status=1
    )
    assert "not proven" in printed and site.rows()[0]["optimal"] == ""


def test_a_failing_heuristic_costs_only_its_runs_and_editing_it_redoes_only_those(site):
    site.write("mine.py", MINE)
    options = "--heuristic", "mine.py:broken", "--algorithms", "bfs,astar-broken", *QUICK
    printed = site.run("4 5 0/1 2 3", *options, status=1)
    assert (
        'File "mine.py", line 6, in broken' in printed
        and "failed on ((0, " in printed
        and "solvers" + os.sep not in printed
    )
    before = site.rows()
    assert [row["status"] for row in before] == ["solved", "error"]
    expanded = []
    for body in ("0", "goal[0][0] != state[0][0]"):
        site.write("mine.py", MINE.replace("1 / state[0][0]", body))
        site.run("4 5 0/1 2 3", *options)
        assert site.rows()[0] == before[0] and site.rows()[1]["cost"] == "21"
        expanded.append(site.results("2x3-450123123450")["audits"]["broken"]["mean_share"])
    assert expanded[0] == 0 < expanded[1]


def test_editing_a_heuristic_redoes_its_stored_runs_that_were_not_asked_for(site):
    for body, algorithms in (("0", "astar-mine,ida-mine"), ("50 * (state != goal)", "astar-mine")):
        site.write("mine.py", f"def mine(state, goal):\n    return {body}")
        site.run("0231", "--heuristic", "mine.py:mine", "--algorithms", algorithms, "--goal", "2031", *QUICK)
    assert [run["lower_bound"] for run in site.results("02312031")["runs"]] == [0, 0]


def test_a_sweep_has_a_row_for_each_setting_and_rabbit(site):
    site.run("hunt games=50 size=12 bushes=5,20 rabbit=random,planner")
    rows = site.rows("hunts.csv")
    assert [(row["bushes"], row["rabbit"], row["games"]) for row in rows] == [
        (b, r, "50") for b in ("5", "20") for r in ("random", "planner")
    ]
    assert (site.out / rows[0]["directory"] / "sweep-wins.svg").exists() and site.rows() == []
