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
from solvers.batch.inputs import gather
from solvers.formats.entries import Entry
from solvers.guard.unchecked import unchecked
from solvers.kinds.reading.reader import Reader
from solvers.search.catalogue import HEURISTICS, SEARCHES
from tests.support import PROJECT, posix_only

DOCS = PROJECT / "docs"
PAGES = [PROJECT / "README.md", *sorted(DOCS.rglob("*.md"))]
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
    assert len(EXAMPLES) - 1 == INPUTS.count("```") / 2 - INPUTS.count("```sh") > 10


def test_the_python_page():
    failed, tried = doctest.testfile(
        str(DOCS / "python.md"), module_relative=False, encoding="utf-8", optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert (failed, tried > 10) == (0, True)


def test_the_sample_inputs_are_read_and_their_heuristics_pass(site):
    heuristics = PROJECT / "inputs" / "heuristics.py"
    options = "--heuristic", f"{heuristics}:out_of_line", "--maze-heuristic", f"{heuristics}:rows_only"
    folders = PROJECT / "inputs" / "puzzles", PROJECT / "inputs" / "mazes"
    site.run("", *folders, *options, "--require", "consistent", "--algorithms", "astar", "--pictures", "none")
    assert len(site.reports()) == 9
    inputs = gather([PROJECT / "inputs", PROJECT / "input.txt"], None, reader := Reader(), site.out)
    assert len(inputs.entries) > 20 and not inputs.rejections and not list(unchecked(inputs, reader))


def test_the_docs_name_every_algorithm_and_their_links_lead_somewhere():
    page = (DOCS / "algorithms.md").read_text("utf-8")
    assert all(f"`{name}`" in page for name in [*SEARCHES, *(heuristic.name for heuristic in HEURISTICS)])
    for file in [*PAGES, PROJECT / "CHANGELOG.md"]:
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", file.read_text("utf-8")):
            target = file.parent / (link or file.name)
            assert target.exists(), (file, link)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else ()
            assert not anchor or anchor in [re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings]


def test_solving_from_python_loads_neither_matplotlib_nor_pandas():
    code = "import solvers, sys; solvers.solve(solvers.make_puzzle('123456708'))\n"
    code += "solvers.solve(solvers.make_graph({'S': {'G': 1}}, 'S', 'G'))\n"
    code += "print({'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], cwd=PROJECT, capture_output=True, text=True).stdout == "set()\n"


def shell_in(site):
    """As in a clone."""
    for name in ("generate.py", "inputs"):
        (site.folder / name).symlink_to(PROJECT / name)
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "input": ""}
    return functools.partial(subprocess.run, shell=True, cwd=site.folder, env=environment, **options)


@posix_only
@pytest.mark.parametrize(
    "file", [file for file in PAGES if "```console" in file.read_text("utf-8")], ids=lambda file: file.stem
)
def test_each_command_of_a_page_prints_what_stands_below_it(site, file):
    page, run = file.read_text("utf-8"), shell_in(site)
    for name, text in re.findall(r"<!-- file (\S+) -->\n```\w*\n(.*?)```", page, re.DOTALL):
        site.write(name, text)
    commands = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", page.replace("\\\n", ""), re.MULTILINE)
    for command, said in commands:
        done = run(command)
        assert all(line in done.stdout for line in said.splitlines()) and (said or not done.returncode), done
    assert commands
    for named in re.findall(r"(?<![\w/(])[a-z]+/[\w/-]+\.(?:html|csv|tex|pdf)", page) if file.parent != DOCS else ():
        assert (site.folder / named).exists(), named
