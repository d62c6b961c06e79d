"""A later command changes only the grades that it should."""

import json
import random
import shutil
import sys
import tempfile
import venv
from pathlib import Path

import pytest

from tests.support import PROJECT, Site, posix_only

pytestmark = posix_only

RIGHT = (PROJECT / "inputs/solvers/search.py").read_text()
SHORT = "def astar(problem): return ['U']"
FIRST = "283164705 123804765 like=astar name=First\n"
SECOND = "134862705 123804765 like=astar name=Second\n"
ROSTER = "Student,ID,Search (991)\nPoints Possible,,100\nAnn,1,{}\nBo,2,{}\nCy,3,{}\n"


def mark(site, lines, uploads, grades=("7", "", ""), *more):
    shutil.rmtree(site.folder / "download", ignore_errors=True)
    for name, text in uploads.items():
        site.write(f"download/{name}", text)
    options = "--submissions", "download", "--roster", site.write("roster.csv", ROSTER.format(*grades))
    more = "--function", "search.py:astar", "--algorithms", "none", "--pictures", "none", *more
    return site.run(lines, *options, *more, status=None)


def grades_of(site):
    return [row["Search (991)"] for row in site.rows("gradebook.csv")[1:]]


@pytest.fixture(scope="module")
def first_marking(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("first"))
    mark(
        site, FIRST, {"ann_1_1_search.py": RIGHT, "bo_2_2_search.py": SHORT}, ("7", "", ""), "--grade-column", "Search"
    )
    assert grades_of(site) == ["100", "0", "0"]
    return site


@pytest.fixture
def site(first_marking, tmp_path):
    shutil.copytree(first_marking.out, tmp_path / "out")
    return Site(tmp_path)


LATE = {"cy_LATE_3_3_search.py": RIGHT}


def test_a_grade_that_the_instructor_changed_stays_until_its_student_is_marked_again(site):
    for _ in range(2):
        mark(site, FIRST, LATE, ("90", "15", "0"))
        assert grades_of(site) == ["90", "15", "100"]
    mark(site, FIRST, {"bo_2_4_search.py": RIGHT}, ("90", "15", "0"))
    assert grades_of(site) == ["90", "100", "100"]


def test_an_upload_without_the_file_takes_no_mark_away_and_a_lower_score_is_told(site):
    assert "Ann keeps the earlier marks" in mark(site, FIRST, {"ann_1_4_README.txt": "Sorry"})
    assert grades_of(site) == ["100", "0", "0"]
    assert "replaces: Ann, from 1 to 0." in mark(site, FIRST, {"ann_1_5_search.py": "import util"})
    assert grades_of(site) == ["0", "0", "0"]


def test_code_that_has_not_run_on_every_problem_waits(site):
    assert "Waiting, with no score yet: Ann; Bo. Their work has not been marked on Second" in mark(
        site, FIRST + SECOND, LATE
    )
    assert grades_of(site) == ["7", "", "100"] and site.page("class.html").count(">waiting<") == 2
    mark(site, SECOND, {"bo_2_4_search.py": RIGHT})
    assert grades_of(site) == ["7", "20", "100"]  # its first code made a mistake in the order


def test_a_corrected_problem_is_marked_again_from_several_downloads(site):
    corrected = FIRST.replace("283164705", "134862705")
    assert "add --regrade" in mark(site, corrected, LATE) and grades_of(site) == ["100", "0", "0"]
    assert "Waiting, with no score yet: Ann; Bo." in mark(site, corrected, LATE, ("", "", ""), "--regrade", "first")
    site.write("later/ann_1_9_notes.txt", "")
    site.write("later/bo_2_9_search.py", RIGHT)
    mark(
        site, corrected, {"ann_1_1_search.py": RIGHT, "bo_2_2_search.py": SHORT}, ("", "", ""), "--submissions", "later"
    )
    assert grades_of(site) == ["100"] * 3 and {row["out_of"] for row in site.rows("grades.csv")} == {"1"}


def test_after_damage_to_the_marks_file_no_grade_is_lost_and_none_counts_twice(site):
    (site.out / "marks.json").write_text("{")
    assert "is damaged" in mark(site, FIRST, {"bo_2_4_search.py": RIGHT}, ("", "", ""), "--grade-column", "Search")
    rows = [(row["who"], row["problems"], row["score"], row["out_of"]) for row in site.rows("grades.csv")]
    assert rows == [("Ann", "1", "1", "1"), ("Bo", "1", "1", "1"), ("Cy", "0", "0", "1")]


def test_feedback_shows_no_path_of_the_instructors_machine(site):
    crashes = "import helper\ndef astar(problem): return helper.fail()"
    uploads = {"cy_3_3_search.py": crashes, "cy_3_3_helper.py": "def fail(): return 1 / 0", "bo_2_4_search.py": SHORT}
    mark(site, FIRST, uploads)
    pages = [file.read_text("utf-8") for file in site.out.glob("feedback/*.html")]
    heuristic = "import json\ndef h(state, goal): return json.load(open(__file__ + '.json'))"
    site.write("my course/ann/mine.py", heuristic)
    site.write("my course/bo/mine.py", "from heapq import PriorityQueue")
    options = "--submissions", "my course", "--heuristic", "mine.py:h", "--pictures", "none", "--out", "heuristics"
    site.run("283164705 123804765", *options, status=1)
    pages += [file.read_text("utf-8") for file in site.folder.glob("heuristics/feedback/*.html")]
    assert any("mine.py.json" in page for page in pages) and any("(heapq.py)" in page for page in pages)
    assert any("ZeroDivisionError" in page for page in pages) and any("To repeat it" in page for page in pages)
    for path in (site.folder, PROJECT, tempfile.gettempdir(), sys.base_prefix, "download/", "out/feedback"):
        assert not any(str(path) in page for page in pages), path


def test_a_solver_runs_in_the_virtual_environment_that_is_named(site):
    venv.create(site.folder / "env", symlinks=True)
    site.write("class/ann/solve.py", "import sys\nprint('UULDR' if sys.prefix.endswith('env') else 'U')")
    options = "--submissions", "class", "--solver", "env/bin/python solve.py", "--algorithms", "none"
    assert "1 of 1 passed" in site.run("283164705 123804765", *options, "--pictures", "none", "--out", "new")


def test_a_problem_that_is_hidden_later_leaves_no_small_case_and_no_verdict(site):
    assert list(site.out.glob("feedback/*-case-*"))
    mark(site, FIRST.replace("\n", " hidden=yes\n"), {"search.py": RIGHT}, ("", "", ""), "--gradescope", "results.json")
    assert not list(site.out.glob("feedback/*-case-*"))
    page = next(site.out.glob("feedback/[Bb]o*.html")).read_text("utf-8")
    assert "<strong>Score: 0 of 1.</strong>" in page and "small case" not in page
    assert json.loads((site.folder / "results.json").read_text())["output"] == "Score: 1 of 1."


def test_pruning_keeps_the_name_of_the_column(site):
    mark(site, FIRST, LATE, ("", "", ""), "--prune")
    assert grades_of(site) == ["0", "0", "100"]


GRAPH = "graph S -> A 1; A -> B 1; B -> G 1; S -> G 9; start S; goal G like=ucs points=4 name={}\n"
BOTH = GRAPH.format("P") + GRAPH.format("Q")
CELLS = {"moves": ["S A B G", "S G", "S B"], "order": ["S A B G", "S B A", "S A G"], "cost": ["3", "9"]}


def answer(site, rows, *more, lines=BOTH):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    text = "\n".join(
        ",".join(row.get(column, "") for column in columns) for row in [dict(zip(columns, columns)), *rows]
    )
    site.run(
        lines, "--answers", site.write("a.csv", text), "--algorithms", "none", "--pictures", "none", *more, status=None
    )
    return scores_of(site)


def scores_of(site):
    return {row["who"]: (row["score"], row["out_of"]) for row in site.rows("grades.csv")}


def test_a_sheet_is_kept_cell_by_cell(tmp_path):
    site, ann = Site(tmp_path), {"who": "Ann", "problem": "P"}
    assert answer(site, [ann | {"moves": "S A B G", "order": "S B", "cost": "3"}])["Ann"] == ("3.25", "8")
    assert answer(site, [ann | {"order": "S A B G"}])["Ann"] == ("4", "8")
    assert answer(site, [{"who": "Bo", "problem": "P", "moves": "S A B G"}])["Bo"] == ("2", "8")
    corrected = GRAPH.format("P").replace("G 9", "G 2") + GRAPH.format("Q")
    site.run(corrected, "--regrade", "P", "--algorithms", "none", "--pictures", "none", status=1)
    scores = scores_of(site)
    assert scores == {"Ann": ("2", "8"), "Bo": ("1", "8")}  # by a tie, her order still holds


@pytest.mark.parametrize("seed", range(4))
def test_no_order_of_commands_and_no_classmates_work_changes_a_grade(tmp_path, seed):
    """Each student has a history of sheets and of code. The class's histories are shuffled together in two ways."""
    chance = random.Random(seed)

    def a_row(who):
        cells = {column: chance.choice([*choices, ""]) for column, choices in CELLS.items()}
        return {"who": who, "problem": chance.choice("PQ"), **cells, "cost": cells["cost"] or "3"}

    def a_history(who):
        code = [
            (chance.choice([RIGHT.replace("def astar", "def ucs"), "ucs = print"]), chance.choice(["P", "PQ", "PQ"]))
        ]
        return chance.sample([*(a_row(who) for _ in range(2)), *code * (seed == 0)], 2 + (seed == 0))

    def scores_after(name, steps):
        site = Site(tmp_path / name)
        for who, work in steps:
            if isinstance(work, dict):
                answer(site, [work])
            else:
                site.write(f"{who}/{who}/s.py", work[0])
                lines = "".join(map(GRAPH.format, work[1]))
                site.run(
                    lines,
                    "--submissions",
                    who,
                    "--function",
                    "s.py:ucs",
                    "--algorithms",
                    "none",
                    "--pictures",
                    "none",
                    status=None,
                )
        return scores_of(site)

    def shuffled(histories):
        turns = chance.sample(turns := [who for who in histories for _ in histories[who]], len(turns))
        rests = {who: iter(history) for who, history in histories.items()}
        return [(who, next(rests[who])) for who in turns]

    histories = {who: a_history(who) for who in ("ann", "bo", "cy")}
    scores = scores_after("one", shuffled(histories))
    assert scores == scores_after("other", shuffled(histories)) and len(set(scores.values())) > 1
    others = {"ann": histories["ann"], "di": a_history("di"), "ed": a_history("ed")}
    assert scores_after("others", shuffled(others))["ann"] == scores["ann"]


def test_grades_that_were_stored_before_probes_stay_until_that_work_is_marked_again(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("class-0.2.0.tar.xz"), tmp_path)
    site = Site(tmp_path)
    before, page = scores_of(site), next(site.out.glob("feedback/bo*.html")).read_bytes()
    mark(site, FIRST, LATE, ("", "", ""))
    assert scores_of(site) == before | {"Cy": ("1", "1")} and before["Bo"] == ("0.68", "1")
    assert next(site.out.glob("feedback/bo*.html")).read_bytes() == page and grades_of(site)[1] == "68"
    mark(site, FIRST, {"bo_2_4_search.py": RIGHT.replace("+ heuristic(successor, problem)", "")}, ("", "", ""))
    assert grades_of(site) == ["100", "40", "100"]
    sheets = Site(tmp_path / "sheets")
    assert answer(sheets, [{"who": "Bo", "problem": "P", "moves": "S A B G"}]) == {
        "Ann": ("3.25", "4"),
        "Bo": ("2", "8"),
    }
    assert answer(sheets, [{"who": "Ann", "problem": "P", "order": "S A B G"}])["Ann"] == ("4", "8")
