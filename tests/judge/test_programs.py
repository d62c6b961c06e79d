"""Real programs, through the command."""

import dataclasses
import re
import shlex
import shutil
import sys
from xml.etree import ElementTree

import psutil
import pytest

from solvers.batch.submissions import Submissions
from solvers.judge.commands import read_programs, split_command
from solvers.judge.programs import Program
from solvers.runtime import notices
from solvers.runtime.errors import InputError
from solvers.runtime.limits import Allowance
from tests.judge import submissions
from tests.support import Site, posix_only, wait_until

pytestmark = posix_only
PYTHON = shlex.quote(sys.executable)


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("judged"))
    site.printed = submissions.judge_them_all(site, "--junit", "junit.xml", "--summary", "summary.md")
    return site


def test_the_grades_and_the_rows(judged):
    grades = {row.pop("who"): " ".join([*row.values()][:8]).strip() for row in judged.rows("grades.csv")}
    assert (grades["right"], grades["longer"], grades["'=denier"]) == ("3 3 2 0 0 0", "3 3 0 0 0 0", "3 1 0 2 0 0")
    assert (grades["endless"], grades["flooding"], len(grades)) == ("3 0 0 0 3 0", "3 0 0 0 0 3", 9)
    board = {row["algorithm"]: row for row in judged.rows() if row["source"] == "stdin:1"}
    assert [(board[name]["cost"], board[name]["optimal"]) for name in ("right", "longer")] == [
        ("2", "true"),
        ("4", "false"),
    ]
    assert [board["'=denier"][count] for count in ("expanded", "generated", "peak_frontier")] == ["7", "1234", ""]
    cases = ElementTree.parse(judged.folder / "junit.xml").findall(".//testcase")
    assert sum(len(case) == 0 for case in cases) == 7
    assert [case[0].tag for case in cases if "endless" in case.get("name")] == ["skipped"] * 3


def test_the_checks_are_counted_once(judged):
    texts = judged.printed, judged.page(), judged.page("class.html"), (judged.folder / "summary.md").read_text("utf-8")
    assert all("7 of 27 checks passed" in text for text in texts) and "7 of 27 answers" in texts[2]
    assert len({case.get("name") for case in ElementTree.parse(judged.folder / "junit.xml").iter("testcase")}) == 27


def test_each_cell_leads_to_its_evidence_and_text_stays_text(judged):
    cells = re.findall(r'class="badge mark \w+" href="([^"#]+)#([^"]+)"', judged.page("class.html"))
    assert len(cells) == 27 and all(f'id="{anchor}"' in judged.page(page) for page, anchor in cells)
    page = judged.page(cells[0][0])
    assert "&lt;script&gt;alert(1)" in page and "<script>alert" not in page and "illegal <b>" not in page
    assert all(words in page for words in ("64 MB", "0.1 GB", "time limit of 2 s", "whole process"))
    chart = judged.page(cells[0][0].replace("index.html", "time.svg"))
    assert "Median of 2 submissions" in chart and "longer" not in chart
    assert all(len(list(judged.out.glob(f"*/by-longer{ending}"))) == 2 for ending in (".html", ".gif", "-steps.csv"))


def test_feedback_stands_alone(judged):
    page = judged.page("feedback/crashing.html").partition("</style>")[2]
    assert "ValueError" in page and not re.search(r'src="(?!data:)|href="(?!#)', page)
    assert not any(name in page for name in ("denier", "silent", "endless", "flooding", "illegal"))


def test_a_small_case_fails_again_under_its_command(judged):
    command = shlex.split(re.search(r"small case: python generate.py (.*illegal.*)", judged.printed)[1])
    assert len((judged.folder / command[0]).read_text().split()) == 15  # two 3×3 boards, in rows, and the arrow
    assert "Move 1 is illegal" in judged.run("", *command, "--pictures", "none", status=1)


def test_an_edit_that_no_file_of_the_command_shows_is_judged_and_fails_the_baseline(site):
    site.write("main.py", "import sys, answer\nassert open(sys.argv[1]).read() == sys.stdin.read()")
    options = "--solver", f"mine={PYTHON} -B main.py {{}}", "--algorithms", "none", "--pictures", "none"
    site.write("answer.py", "print('R')")
    site.run("1203", *options)
    site.out.rename(site.folder / "before")
    site.write("answer.py", "print('RLR')")
    assert "the cost of mine went from 1 to 3" in site.run("1203", *options, "--baseline", "before", status=1)
    site.write("answer.py", "print('RLRLR')")
    printed = site.run("1203", *options, "--require", "optimal", status=1)
    assert (
        "4 more than" in printed
        and "mine: 0 of 1 passed" in printed
        and "0 of 1 passed" in site.page("feedback/mine.html")
    )


def test_no_process_or_file_outlives_ctrl_c_or_a_killed_command(site, scratch):
    submissions.interrupt_an_endless_one(site)
    process = site.start("1203", "--solver", submissions.SOLVER, "--time-limit", 500)
    wait_until(lambda: len(submissions.left_running(site)) == 2)
    process.kill()
    process.communicate(timeout=60)
    wait_until(lambda: not submissions.left_running(site), 20)
    assert not list(scratch.iterdir())


def named(*options):
    programs = Submissions.named(read_programs(options), [], Allowance(), False).programs
    return {program.name: program.command for program in programs}


def test_commands_and_their_names(site, monkeypatch):
    monkeypatch.chdir(site.folder)
    for file in ("subs/a b/s.py", "subs/bfs/s.py", "subs/[c]/s.py", "one.py"):
        site.write(file, "")
    assert list(named(f"{PYTHON} subs/*/s.py")) == ["[c]", "a b", "own-bfs"]
    assert named(f"{PYTHON} subs/*/s.py subs/*/data")["a b"][1:] == ("subs/a b/s.py", "subs/a b/data")
    assert list(named(f"{PYTHON} one.py --depth=3", f"astar-c={PYTHON} -c 'print(2*3, {{}})'")) == ["one", "astar-c"]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("x=no-such-command", "there is no command"),
        (f"x={PYTHON} gone.py", "no file gone.py"),
        (f"{PYTHON} gone/*/s.py", "matches no file"),
        ("x=", "has no command"),
        (f"x={PYTHON} 'open", "not closed"),
        (f"x={PYTHON} < input", "no shell"),
        (f"bfs={PYTHON}", "an algorithm of ours"),
    ],
)
def test_a_command_that_cannot_run_is_refused(option, cause):
    with pytest.raises(InputError, match=cause):
        named(option)


def test_another_machines_copy_must_be_the_same(site):
    site.write("s.py", "print('R')")
    program = Program("x", (sys.executable, "s.py"), str(site.folder), machine="elsewhere").with_checksums()
    assert program.ask(b"", Allowance()).answer == "R"
    site.write("s.py", "print('L')")
    assert "is not the same" in program.ask(b"", Allowance()).ending
    assert (
        "could not be started"
        in dataclasses.replace(program, folder="/gone", checksums=()).ask(b"", Allowance()).ending
    )


def test_each_run_has_a_working_folder_of_its_own_and_still_finds_the_commands_files(site):
    site.write("data/move.txt", "R")
    code = "import os, sys\nassert not os.listdir()\nopen('scratch.txt', 'x')\n"
    site.write("s.py", code + "print(open(sys.argv[1] + '/move.txt').read(), open(sys.argv[2][7:]).read())")
    program = Program("x", (sys.executable, "s.py", "data", "--file=data/move.txt"), str(site.folder))
    assert [program.ask(b"", Allowance()).answer for _ in range(2)] == ["R R"] * 2
    assert not (site.folder / "scratch.txt").exists()


def test_a_command_is_split_as_on_windows_and_starts_the_program_that_was_found(site):
    command = r'''"C:\Program Files\py.exe" subs\O'Brien\s.py --data="my maps\a.txt"'''
    words = [r"C:\Program Files\py.exe", r"subs\O'Brien\s.py", r"--data=my maps\a.txt"]
    assert split_command(command, as_on_windows=True) == words
    assert Program("x", ("sh", "-c", "*")).launched_with(site.folder) == [shutil.which("sh"), "-c", "*"]


def test_memory_that_a_pool_shares_counts_once():
    code = "import os, time\nkept = b'x' * 100_000_000\nfirst = os.getpid()\nos.fork(), os.fork()\ntime.sleep(0.6)\n"
    program = Program("x", (sys.executable, "-c", code + "os.getpid() == first and print('R')"))
    assert [program.ask(b"", Allowance(gigabytes=limit)).fault for limit in (0.2, 0.05)] == [None, "memory"]


def test_memory_is_weighed_where_a_process_hides_its_environment(monkeypatch):
    def refuse(_):
        raise SystemError

    monkeypatch.setattr(psutil.Process, "environ", refuse)
    program = Program("x", (sys.executable, "-c", "import time; kept = b'x' * 100_000_000; time.sleep(20)"))
    assert program.ask(b"", Allowance(gigabytes=0.05)).fault == "memory"


def test_a_second_upload_or_other_letter_case_is_named(site, monkeypatch):
    monkeypatch.chdir(site.folder)
    monkeypatch.setattr(notices, "listeners", [(said := []).append])
    missed = ["flat/bo_solve (2).py", "subs/ann/solve-1.py", "subs/bo/Solve.py"]
    for file in ("subs/ann/solve.py", "subs/ann/helper.py", "flat/bo_solve.py", *missed):
        site.write(file, "")
    assert list(named(f"{PYTHON} flat/*_solve.py", f"{PYTHON} subs/*/solve.py")) == ["bo", "ann"]
    assert [file for notice in said for file in re.findall(r"Left out (.*\.py):", notice.text)] == missed
