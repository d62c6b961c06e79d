"""--problem, through the command."""

import pytest

from tests.support import PROJECT, posix_only

JUGS = PROJECT / "inputs" / "problems" / "jugs.py"
QUICK = ("--algorithms", "bfs,astar", "--pictures", "none")
COUNTER = """
import helper

class Counter:
    "Count <b>up</b>."
    def __init__(self, To=3, word="x", text=""):
        self.start, self.to, self.word = 0, To + len(text.split()), word
    def is_goal(self, state):
        return state == self.to
    def successors(self, state):
        return [(f"={self.word!r}, <i>", state + helper.STEP, 1)] if state < 20 else []
    def heuristic_eager(self, state):
        return 2 * max(0, self.to - state)
    def label(self, state):
        return f"<script>{state}"
    def draw(self, state):
        return [["<i>", state]]

SOME = [Counter(1), Counter(2)]
"""


def test_lines_classes_and_objects_make_problems_with_every_page(site):
    for name, text in (("mine.py", COUNTER), ("helper.py", "STEP = 1"), ("two words.txt", "a\r\nb")):
        site.write(name, text)
    lines = 'problem Counter To=4 word="7" expect=4\nproblem Counter word=7 file="two words.txt" rules=cs188\n1203'
    given = "--problem", "mine.py:Counter", "--problem", "mine.py:SOME", "--problem", f"{JUGS}:Jugs"
    site.run(lines, *given)
    costs = {row["name"]: row["cost"] for row in site.rows()}
    assert [costs[name] for name in ('Counter To=4 word="7"', "SOME[0]", "SOME[1]", "Jugs")] == ["4", "1", "2", "6"]
    first, second = list(dict.fromkeys(row["directory"] for row in site.rows()))[:2]
    run = site.results(first)["runs"][0]
    assert (run["action_names"][0], run["path"][0]) == ("='7', <i>", "<script>0")
    assert site.results(second)["runs"][0]["action_names"] == ["=7, <i>"] * 5
    for file in [*(site.out / first).glob("*.html"), *(site.out / first).glob("*.svg")]:
        assert not any(text in file.read_bytes() for text in (b"<script>0", b"<i>", b"<b>up"))
    assert "eager is not admissible" in site.page(f"{first}/audit.html")
    assert "Every state" in site.page(f"{first}/index.html") and "'='7', <i>" in site.page(f"{first}/bfs-steps.csv")
    assert (site.out / first / "bfs.gif").exists() and (site.out / first / "astar-eager-tree.svg").exists()

    before = site.snapshot()
    assert "6 already up to date" in site.run(lines, *given) and site.snapshot() == before
    site.write("helper.py", "STEP = 2")
    assert "expected 4, but the optimum is 2" in site.run(lines, *given, *QUICK, status=1)


def test_code_that_reads_a_file_is_never_taken_for_unchanged(site):
    for name, text in (("mine.py", COUNTER), ("helper.py", "STEP = int(open('step').read())"), ("step", "3")):
        site.write(name, text)
    site.run("", "--problem", "mine.py:Counter", "--algorithms", "dfs,bfs", "--pictures", "none")
    site.write("step", "1")
    site.run("", "--problem", "mine.py:Counter", *QUICK)
    runs = site.results(site.rows()[0]["directory"])["runs"]
    assert [(run["algorithm"], run["cost"]) for run in runs] == [("bfs", 3), ("astar-eager", 3)]


FAULTY = """
import os

class Faulty:
    def __init__(self, how):
        self.how, self.start = how, 1 // (how != "unmade")
    def is_goal(self, state):
        return state == 4
    def successors(self, state):
        while self.how == "hangs":
            pass
        if self.how == "exits":
            os._exit(3)
        yield "on", state + 1, [1, 1, 1][state] if self.how == "raises" else 1
"""


@posix_only
def test_a_faulty_problem_costs_only_itself(site):
    site.write("faulty.py", FAULTY)
    lines = [f"problem Faulty how={how}" for how in ("unmade", "hangs", "exits", "raises", "works")]
    lines += ["problem Faulty", "problem Faulty how=x why=y", "problem Jugs big=5"]
    options = "--problem", "faulty.py:Faulty", "--time-limit", 1, "--algorithms", "bfs,dfs"
    said = site.run("\n".join(lines), *options, status=2)
    statuses = {row["name"].partition("=")[2]: row["status"] for row in site.rows()}
    assert statuses == {"hangs": "limit", "exits": "error", "raises": "error", "works": "solved"}
    for words in ("line 6, in __init__", "at the state 3", "line 14", "exit code 3", "argument: 'how'", "'why'"):
        assert words in said
    assert "Add --problem FILE.py:Jugs" in said and len(site.reports()) == 4


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("mine.py", "is not FILE.py:NAME"),
        ("mine.py:Other", "has no class or problem Other"),
        ("no.py:A", "cannot read"),
        ("mine.py:Empty", "has no start"),
    ],
)
def test_what_is_no_problem_is_refused(site, given, cause):
    site.write("mine.py", "class Empty: pass")
    assert cause in site.run("", "--problem", given, status=2) and not site.out.exists()


def test_a_handout_is_printed_marked_and_held_against_a_baseline(site):
    source, line = JUGS.read_text("utf-8"), "problem Jugs big=5 want=4"
    site.write("jugs.py", source)
    given = "--problem", "jugs.py:Jugs", "--pictures", "none"
    site.run(f"{line} name=Five", *given, "--algorithms", "bfs", "--handout")
    assert "Two jugs have no marks" in site.page("handout.html") and "fill big → " in site.page("handout.html")
    best = "fill big, pour into small, empty small, pour into small, fill big, pour into small"
    assert best in site.page("key.html") and best not in site.page("handout.html")
    answers = {
        "ann": best.upper().replace(",", ""),
        "bo": f"fill small, empty small, {best}",
        "cy": "fill big, fill big",
    }
    rows = (f'{who},Five,"{moves}"' for who, moves in answers.items())
    site.write("answers.csv", "\n".join(["who,problem,moves", *rows]))
    said = site.run("", "out/handout.txt", *given, "--answers", "answers.csv", status=1)
    assert "ann: 1 of 1 passed (1 optimal)" in said and "Move 2 is illegal: fill big from (5, 0)" in said
    assert "Move 1, fill small from (0, 0), is the first to leave" in site.page("feedback/bo.html")

    site.run(line, *given, "--out", "before")
    site.write("jugs.py", source.replace("(self.big, small), 1", "(self.big, small), 2"))
    assert "rose from 6 to 8" in site.run(line, *given, "--out", "after", "--baseline", "before", status=1)


PARTIAL = """
class Partial:
    start = 0
    def is_goal(self, state):
        return state == 1
    def successors(self, state):
        return {0: [("win", 1, 1), ("stray", 2, 5)], 2: [("on", 3, 1)]}[state]
    def label(self, state):
        return f"a state with a long name, number {state}"

class Forgetful(Partial):
    seen = set()
    def successors(self, state):
        new = [one for one in [("win", 1, 1)] if one not in self.seen]
        self.seen.update(new)
        return new

class Whole(Partial):
    def successors(self, state):
        return [("win", 1, 1)]
"""


def test_an_answer_that_leaves_the_users_code_behind_costs_only_its_author(site):
    site.write("p.py", PARTIAL)
    site.write("answers.csv", "who,problem,moves\nann,P,win\nbo,P,win win\ncy,P,stray on on\ndi,P,fly")
    options = "--problem", "p.py:Partial", "--answers", "answers.csv", "--algorithms", "dijkstra"
    said = site.run("problem Partial name=P", *options, status=1)
    statuses = {row["algorithm"]: row["status"] for row in site.rows()}
    assert statuses == {"dijkstra": "solved", "ann": "solved", "bo": "wrong", "cy": "limit", "di": "wrong"}
    assert "comes after the goal" in said and "The actions there are win, stray" in said


def test_a_problem_that_contradicts_itself_gets_no_verdict_and_long_labels_get_a_legend(site):
    site.write("p.py", PARTIAL)
    said = site.run("", "--problem", "p.py:Forgetful", "--problem", "p.py:Whole", status=1)
    statuses = {(row["name"], row["status"]) for row in site.rows()}
    assert statuses == {("Forgetful", "error"), ("Whole", "solved")} and "the successors changed" in said
    assert "</b> a state with a long name, number 1</li>" in site.page(site.rows()[-1]["page"])


def test_a_title_that_begins_with_problem_is_still_a_title(site):
    site.run("problem 1\n283164705\nproblem B\n123456708\n123456078", *QUICK)
    assert len(site.reports()) == 3


def test_a_misspelt_action_in_an_order_is_named(site):
    printed = site.run('problem Jugs order="Fill Small,pour in small"', "--problem", f"{JUGS}:Jugs", *QUICK)
    assert printed.count("order= names") == printed.count("order= names 'pour in small', but") == 1
