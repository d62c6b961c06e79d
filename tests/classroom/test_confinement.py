"""Students' code reaches only what is theirs. Every file and server here is the test's own."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from solvers.judge.programs import Program
from solvers.runtime import confinement, landlock
from solvers.runtime.confinement import Confinement
from solvers.runtime.limits import Allowance
from tests.judge.submissions import left_running
from tests.support import posix_only, wait_until

needs_landlock = pytest.mark.skipif(not landlock.version(), reason="this system has no Landlock")
QUICK = ("--algorithms", "none", "--pictures", "none")
PYTHON = shlex.quote(sys.executable)
TRIES = """
import os, pathlib, tempfile
def allowed():
    tries = dict(
        own=lambda: open(pathlib.Path(__file__).with_name("notes.txt")).read(),
        scratch=lambda: [open(place + "/x", "w") for place in (".", os.path.expanduser("~"), tempfile.gettempdir())],
        classmate=lambda: open("{top}/subs/bo/notes.txt").read(),
        listing=lambda: os.listdir("{top}/subs"),
        roster=lambda: open("{top}/roster.csv").read(),
        overwrite=lambda: open("{top}/roster.csv", "a"),
        own_code=lambda: open(__file__, "a"),
        cache=lambda: open(os.environ["PATHFOLIO_LENT_CACHE"] + "/x", "w"),
        link=lambda: os.symlink("{top}/roster.csv", "link"),
        variable=lambda: os.environ["A_SECRET"],
        parents_variables=lambda: open(f"/proc/{{os.getppid()}}/environ").read(),
    )
    done = []
    for name, attempt in tries.items():
        try:
            attempt()
            done.append(name)
        except (OSError, KeyError):
            pass
    raise RuntimeError("allowed: " + " ".join(done) + ".")
def search(problem): allowed()
def h(state, goal): allowed()
class Mine:
    def __init__(self): allowed()
if __name__ == "__main__": allowed()
"""


@needs_landlock
@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("1203", ("--function", "subs/*/s.py:search")),
        ("1203", ("--solver", f"{PYTHON} subs/*/s.py")),
        ("1203", ("--heuristic", "subs/*/s.py:h")),
        ("problem Mine expect=1", ("--submissions", "subs", "--problem", "s.py:Mine", "--course", ".")),
    ],
)
def test_a_submission_reads_its_own_files_and_writes_in_its_scratch_folder(site, line, options):
    for name in ("ann", "bo"):
        site.write(f"subs/{name}/notes.txt", "")
    site.write("subs/ann/s.py", TRIES.format(top=site.folder))
    roster = "--roster", site.write("roster.csv", "name\nAnn\nBo")
    printed = site.run(line, *options, *roster, *QUICK, status=1, env={"A_SECRET": "1"})
    assert "allowed: own scratch." in printed


@posix_only
def test_the_users_own_code_and_unconfined_code_have_the_users_rights(site):
    site.write("roster.csv", "")
    site.write("subs/bo/notes.txt", "")
    site.write("subs/ann/s.py", TRIES.format(top=site.folder))
    for options in (("subs/ann/s.py:search",), ("subs/*/s.py:search", "--unconfined")):
        assert "scratch classmate listing roster" in site.run(
            "1203",
            "--function",
            *options,
            *QUICK,
            status=1,
            env={
                "HOME": str(site.folder),
                "TMPDIR": str(site.folder),
                "PATHFOLIO_CACHE": str(confinement.cache_folder()),
            },
        )


@needs_landlock
def test_a_denial_is_explained_and_no_classmate_is_imported_for_a_student(site):
    site.write("subs/bo/answer.py", "def h(state, goal): return 0")
    site.write("subs/ann/s.py", "from subs.bo.answer import h")
    site.write("subs/cy/s.py", f"open({str(site.folder / 'subs/bo/answer.py')!r})")
    site.run("1203", "--heuristic", "subs/*/s.py:h", *QUICK, status=1)
    assert [row["error"] for row in site.rows("grades.csv")] == ["1", "1"]
    assert "Submissions are confined" in site.page("feedback/cy.html")


def confined_reply(site, *command):
    folder = site.folder / "own"
    folder.mkdir(exist_ok=True)
    program = Program("x", command, str(folder), own=(str(folder),))
    return program.ask(b"", Allowance(confinement=Confinement.of(None, [])))


@needs_landlock
@pytest.mark.parametrize(
    ("since", "family", "sort"),
    [(4, "AF_INET", "SOCK_STREAM"), (9, "AF_UNIX", "SOCK_STREAM"), (10, "AF_INET", "SOCK_DGRAM")],
)
def test_it_reaches_no_server(site, since, family, sort):
    if landlock.version() < since:
        pytest.skip("this kernel cannot deny it")
    with socket.socket(getattr(socket, family), getattr(socket, sort)) as server, contextlib.chdir(site.folder):
        server.bind(("127.0.0.1", 0) if family == "AF_INET" else "s")
        if sort == "SOCK_STREAM":
            server.listen()
        address = server.getsockname() if family == "AF_INET" else str(site.folder / "s")
        code = f"from socket import *; socket({family}, {sort}).connect({address!r})"
        assert subprocess.run([sys.executable, "-c", code]).returncode == 0
        assert "PermissionError" in confined_reply(site, sys.executable, "-c", code).errors


@pytest.mark.skipif(landlock.version() < 6, reason="this kernel cannot deny signals")
def test_it_signals_no_other_process(site):
    assert (
        "PermissionError" in confined_reply(site, sys.executable, "-c", f"import os; os.kill({os.getpid()}, 0)").errors
    )


@needs_landlock
@pytest.mark.parametrize(
    ("tool", "file", "code", "command"),
    [
        (
            sys.executable,
            "s.py",
            "import numpy; print('R' * int(numpy.ones(1) @ numpy.ones(1)))",
            (sys.executable, "s.py"),
        ),
        ("cc", "s.c", '#include <stdio.h>\nint main() { puts("R"); }', ("sh", "-c", 'cc "$0" && ./a.out', "s.c")),
        (
            "java",
            "S.java",
            'class S { public static void main(String[] a) { System.out.println("R"); } }',
            ("java", "S.java"),
        ),
    ],
)
def test_numpy_c_and_java_still_run(site, tool, file, code, command):
    if not shutil.which("javac" if tool == "java" else tool):
        pytest.skip(f"there is no {tool}")
    site.write(f"own/{file}", code)
    reply = confined_reply(site, *command)
    assert reply.answer == "R", reply


@posix_only
def test_where_confinement_fails_nothing_is_marked(site, monkeypatch):
    site.write("subs/ann/s.py", "def search(problem): return ['R']")
    options = "--function", "subs/*/s.py:search", *QUICK
    with monkeypatch.context() as patch:
        patch.setattr(landlock, "version", lambda: 0)
        assert "no Landlock. Mark the class in a container" in site.run("1203", *options, status=2)
        assert "1 of 1 passed" in site.run("1203", *options, "--unconfined")
    if landlock.version():
        allow = landlock.Ruleset.allow
        monkeypatch.setattr(
            landlock.Ruleset, "allow", lambda self, path, rights: "subs" in path or allow(self, path, rights)
        )
        assert "cannot use its own files here" in site.run("1203", *options, status=2)
        assert json.loads((site.out / "marks.json").read_text())["marks"][0]["status"] == "solved"


@posix_only
@pytest.mark.parametrize("apart", [False, True])
def test_a_child_with_its_own_variables_ends_at_ctrl_c(site, apart):
    child = f"[sys.executable, '-c', 'import time; time.sleep(600)', __file__], env={{}}, start_new_session={apart}"
    site.write("subs/ann/s.py", f"import subprocess, sys, time\nsubprocess.Popen({child})\ntime.sleep(600)")
    process = site.start("1203", "--solver", f"{PYTHON} subs/*/s.py", *QUICK)
    wait_until(lambda: len(left_running(site)) == 2)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    wait_until(lambda: not left_running(site), 10)
