"""A class of real programs, for a local batch and for a cluster."""

import signal
import sys

import psutil

from tests.support import PROJECT, wait_until

EXAMPLE = (PROJECT / "inputs" / "solvers" / "solve.py").read_text("utf-8")
SOLVER = f"'{sys.executable}' -S subs/*/solve.py"
PROBLEMS = "1 2 3/4 5 6/0 7 8 name=board\nmaze random size=7x9 seed=1 name=corridors\n1 2 3/5 4 0 name=odd"
LEAVES_A_CHILD = (
    "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)', __file__], "
)
LEAVES_A_CHILD += "start_new_session=True)\n"
PROGRAMS = {
    "right": (LEAVES_A_CHILD + EXAMPLE, "solved solved unsolvable"),
    "longer": (EXAMPLE.replace("' '.join(path)", "' '.join([*path, *'LR'])"), "solved solved unsolvable"),
    "illegal <b>": ("print('D D D D D D D D D')", "wrong wrong wrong"),
    "=denier": ("print('expanded=7\\nUnsolvable.\\ngenerated=1,234\\n')", "wrong wrong unsolvable"),
    "silent": ("", "error error error"),
    "crashing": ("raise ValueError('<script>alert(1)</script>')", "error error error"),
    "endless": (LEAVES_A_CHILD + "import time; time.sleep(600)", "limit limit limit"),
    "flooding": ("import os\nwhile True: os.write(1, b'R' * 1000000)", "error error error"),
    "greedy for memory": ("import time; kept = b'x' * 300_000_000; time.sleep(600)", "error error error"),
}


def left_running(site):
    processes = psutil.process_iter(["cmdline"])
    return [one for one in processes if any(f"{site.folder}/subs" in word for word in one.info["cmdline"] or ())]


def judge_them_all(site, *options):
    for name, (code, _) in PROGRAMS.items():
        site.write(f"subs/{name}/solve.py", code)
    limits = "--time-limit", 2, "--memory-limit", 0.1
    printed = site.run(PROBLEMS, "--solver", SOLVER, "--algorithms", "greedy", *limits, *options, status=1)
    statuses = {}
    for row in site.rows():
        statuses.setdefault(row["algorithm"].lstrip("'"), []).append(row["status"])
    del statuses["greedy-manhattan"]
    assert statuses == {name: wanted.split() for name, (_, wanted) in PROGRAMS.items()}, printed
    assert not left_running(site)
    return printed


def interrupt_an_endless_one(site, *options):
    site.write("subs/endless/solve.py", PROGRAMS["endless"][0])
    process = site.start("1203", "--solver", SOLVER.replace("*", "endless"), "--time-limit", 500, *options)
    wait_until(lambda: len(left_running(site)) == 2)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 130
    wait_until(lambda: not left_running(site), 20)
