"""The examples in the docs are run."""

import doctest
import functools
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import solvers
from solvers.formats.entries import Entry
from solvers.kinds.reading.reader import Reader
from solvers.search.catalogue import HEURISTICS, SEARCHES
from tests.support import PROJECT, posix_only

DOCS = PROJECT / "docs"
INPUTS = (DOCS / "inputs.md").read_text("utf-8") + (DOCS / "graphs.md").read_text("utf-8")
PAPER = (DOCS / "paper.md").read_text("utf-8")
EXAMPLES = re.findall(r"<!-- example (\S+) ?([^>]*?) -->\n```\w*\n(.*?)```", INPUTS + PAPER, re.DOTALL)


@pytest.mark.parametrize(("name", "costs"), [example[:2] for example in EXAMPLES])
def test_each_input_example_gives_its_cost(name, costs, tmp_path):
    for file, _, text in EXAMPLES:
        (tmp_path / file).write_text(text, "utf-8")
    options = {"roads.csv": {"start": "Ash", "goal": "Birch"}, "door.txt": {"wall": "#"}}.get(name)
    items = list(Reader(shared=options).read_file(tmp_path / name))
    assert all(isinstance(item, Entry) for item in items), items
    found = [solvers.solve(item.problem).cost for item in items[: len(costs.split())]]
    assert found == pytest.approx([float(cost) for cost in costs.split()], abs=0.001)


def test_every_input_example_is_run():
    assert len(EXAMPLES) - 1 == INPUTS.count("```") / 2 > 10


def test_the_python_page():
    failed, tried = doctest.testfile(
        str(DOCS / "python.md"), module_relative=False, encoding="utf-8", optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert (failed, tried > 10) == (0, True)


def test_the_heuristics_page(site):
    page = (DOCS / "heuristics.md").read_text("utf-8")
    site.write("mine.py", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    problem, options, said = re.search(r"\$ echo (.*) \| python generate.py (.*)\n(.*)\n", page).groups()
    assert said in site.run(problem, *options.split())


def test_the_sample_inputs_are_read_and_their_heuristics_pass(site):
    heuristics = PROJECT / "inputs" / "heuristics.py"
    options = "--heuristic", f"{heuristics}:out_of_line", "--maze-heuristic", f"{heuristics}:rows_only"
    folders = PROJECT / "inputs" / "puzzles", PROJECT / "inputs" / "mazes"
    site.run("", *folders, *options, "--require", "consistent", "--algorithms", "astar", "--pictures", "none")
    assert len(site.reports()) == 9
    for file in (
        PROJECT / "input.txt",
        PROJECT / "inputs" / "graphs" / "island.txt",
        PROJECT / "inputs" / "hunts" / "sweeps.txt",
    ):
        assert {type(item) for item in Reader().read_file(file)} == {Entry}


def test_the_docs_name_every_algorithm_and_their_links_lead_somewhere():
    page = (DOCS / "algorithms.md").read_text("utf-8")
    assert all(f"`{name}`" in page for name in [*SEARCHES, *(heuristic.name for heuristic in HEURISTICS)])
    for file in [PROJECT / "README.md", *DOCS.glob("*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", file.read_text("utf-8")):
            assert (file.parent / link).exists(), (file, link)


def test_solving_from_python_loads_neither_matplotlib_nor_pandas():
    code = "import solvers, sys; solvers.solve(solvers.make_puzzle('123456708'))\n"
    code += "solvers.solve(solvers.make_graph({'S': {'G': 1}}, 'S', 'G'))\n"
    code += "print({'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], cwd=PROJECT, capture_output=True, text=True).stdout == "set()\n"


def shell_in(site):
    """As in a clone, with a class's submissions beside it."""
    for name in ("generate.py", "inputs"):
        (site.folder / name).symlink_to(PROJECT / name)
    site.write("subs/ann/solve.py", (PROJECT / "inputs" / "solvers" / "solve.py").read_text("utf-8"))
    site.write("subs/ann/h.py", "def heuristic(state, goal): return 0")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    return functools.partial(
        subprocess.run, shell=True, cwd=site.folder, env=environment, capture_output=True, text=True
    )


@posix_only
def test_the_judging_page(site):
    page, run = (DOCS / "judging.md").read_text("utf-8"), shell_in(site)
    for name, text in re.findall(r"<!-- file (\S+) -->\n```\n(.*?)```", page, re.DOTALL):
        site.write(name, text)
    site.write("subs/ben/solve.py", "1 / 0")
    site.write("subs/ben/h.py", "def heuristic(state, goal): return 2 * (state != goal)")
    commands = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    for command, said in commands:
        done = run(command)
        assert all(line in done.stdout + done.stderr for line in said.splitlines()), done
    assert len(commands) == 5


@posix_only
def test_the_problems_page(site):
    page, run = (DOCS / "problems.md").read_text("utf-8"), shell_in(site)
    site.write("doubling.py", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    commands = re.findall(r"^\$ (.*)\n(.*)", page, re.MULTILINE)
    assert [said in run(command, input="").stdout for command, said in commands] == [True, True]


@posix_only
def test_the_levels_page(site):
    page, run = (DOCS / "levels.md").read_text("utf-8"), shell_in(site)
    site.write(*re.search(r"<!-- file (\S+) -->\n```\n(.*?)```", page, re.DOTALL).groups())
    commands = re.findall(r"^\$ (.*)\n(.*)", page, re.MULTILINE)
    assert [said in run(f"{command} 2>&1").stdout for command, said in commands] == [True, True]


@posix_only
def test_the_readmes_three_ways_in(site):
    ways, run = (PROJECT / "README.md").read_text("utf-8").partition("## Three ways in")[2], shell_in(site)
    roster = site.write("roster.txt", "Bo\nCy")
    moves = solvers.solve(solvers.parse(f"puzzle random cost=8 expanded=9..15 names={roster}")[0]).moves
    site.write("answers.csv", f"who,problem,moves\nBo,Bo,{''.join(moves)}")
    blocks = re.findall(r"```sh\n(.*?)```", ways, re.DOTALL)
    for block, said in zip(blocks, ("mine: 3 of 3 right", "Bo: 1 of 1 right", "on 20 problems"), strict=True):
        done = run(f"set -e\n{block}")
        assert done.returncode == 0 and said in done.stdout, done
