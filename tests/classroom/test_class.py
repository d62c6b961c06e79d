"""A class, from its download to its gradebook."""

import csv
import io
import json
import shlex
import sys
import zipfile

import pytest

import solvers
from solvers.classroom.reading import archives, downloads
from solvers.classroom.reading.roster import Roster
from solvers.formats.rosters import read_roster
from solvers.runtime.errors import InputError
from tests.support import PROJECT, Site, posix_only, read

RIGHT = (PROJECT / "inputs/solvers/search.py").read_text()
NO_H = RIGHT.replace("+ heuristic(successor, problem)", "")
PYTHON = shlex.quote(sys.executable)
CANVAS = """Student,ID,SIS User ID,Section,Search (991)
    Points Possible,,,,20.00
"Lee, Ann",11,a1,A,
"Lee, Ann",12,a2,A,
"Núñez, José",13,j3,A,
"Absent, Cy",14,c4,A,
"Excused, Di",15,d5,A,EX
"""
PROBLEMS = """283164705 123804765 like=astar points=3 name=Warm-up
134862705 123804765 like=astar hidden=yes name=Secret
"""


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def table(file):
    return list(csv.reader(io.StringIO(file.read_text("utf-8-sig"))))


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("marked"))
    nested = {"project/Search.py": "from helper import astar", "project/helper.py": RIGHT, "__MACOSX/search.py": "("}
    files = {
        "leeann_11_501_search.py": "def astar(:",
        "leeann_LATE_11_502_search-1.py": RIGHT,
        "leeann_12_503_search.py": NO_H,
        "nunezjose_13_504_project.zip": zipped(nested),
        "stranger_99_505_search.py": RIGHT,
    }
    (site.folder / "download.zip").write_bytes(zipped(files))
    options = "--submissions", "download.zip", "--roster", site.write("roster.csv", CANVAS), "--grade-column", "Search"
    site.printed = site.run(
        PROBLEMS, *options, "--function", "search.py:astar", "--pictures", "none", "--jobs", 1, status=1
    )
    return site


@posix_only
def test_the_gradebook_is_the_roster_with_scores_scaled_to_its_column(marked):
    rows = table(marked.out / "gradebook.csv")
    assert [row[:4] for row in rows[2:]] == [row[:4] for row in table(marked.folder / "roster.csv")[2:]]
    scores = [float(row[4]) for row in rows[2:-1]]
    assert rows[-1][4] == "EX"
    assert (scores[0], scores[2], scores[3]) == (20, 20, 0) and scores[1] == 8
    assert "late: Lee, Ann (11)" in marked.printed and "only on the common problems: stranger" in marked.printed


@posix_only
def test_every_student_has_a_row_by_id(marked):
    rows = {row[-3]: row[-2:] for row in table(marked.out / "grades.csv")[1:]}
    assert (rows["11"], rows["13"], rows["14"]) == (["4", "4"], ["4", "4"], ["0", "4"])


@posix_only
def test_feedback_names_the_mistake_and_nothing_of_a_hidden_problem(marked):
    (page,) = (file.read_text("utf-8") for file in marked.out.glob("feedback/*12*.html"))
    assert "h is left out" in page and "Warm-up" in page and "h is left out" in marked.page("class.html")
    for file in marked.out.glob("feedback/*"):
        assert not any(sign in file.read_text("utf-8") for sign in ("Secret", "134862705", "1 3 4/8 6 2"))


@posix_only
def test_gradescope_gets_a_test_for_each_problem(site):
    site.write("submission/search.py", NO_H)
    options = "--submissions", "submission", "--function", "search.py:astar", "--gradescope", "results.json"
    site.run(PROBLEMS, *options, "--pictures", "none", status=1)
    results = json.loads(text := (site.folder / "results.json").read_text())
    assert [test["max_score"] for test in results["tests"]] == [3, 1] and results["stdout_visibility"] == "hidden"
    assert results["score"] == pytest.approx(sum(test["score"] for test in results["tests"]), abs=0.011)
    assert "h is left out" in results["tests"][0]["output"] and not results["tests"][1]["output"]
    assert "Secret" not in text


def test_a_rosters_rows_of_points_and_of_totals_are_no_students(site):
    assert read_roster(site.write("r.csv", "ID,Student,HW\n,Points Possible,10\n7,Ann,\n,Total,10")) == ["Ann"]


def handed(tmp_path, files):
    (tmp_path / "d.zip").write_bytes(zipped(files))
    (scratch := tmp_path / "scratch").mkdir()
    return {one.who: one for one in downloads.read_download(tmp_path / "d.zip", scratch, Roster([]), {})}


def test_moodles_and_gradescopes_downloads(tmp_path_factory):
    moodle = {"Ann Lee_7_assignsubmission_file_/a.py": "", "Bo Li_8_assignsubmission_file/x/A.PY": ""}
    students = handed(tmp_path_factory.mktemp("m"), moodle)
    assert {who: one.path_of("a.py") for who, one in students.items()} == {"Ann Lee": "./a.py", "Bo Li": "./x/A.PY"}
    about = "submission_1:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '007'\n  - :name: Bo Li\n"
    export = {"export/submission_metadata.yml": about, "export/submission_1/a.py": ""}
    students = handed(tmp_path_factory.mktemp("g"), export)
    assert {who: one.label.ids for who, one in students.items() if one.has("a.py")} == {
        "Ann Lee": ("007",),
        "Bo Li": (),
    }


def test_an_archive_stays_in_its_folder_and_within_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "LARGEST_FILE", 1 << 20)
    files = {"a_1_1_x.zip": zipped({"../../../a.py": "", "/a.py": ""}), "b_2_2_x.zip": zipped({"a.py": "0" * 2**21})}
    students = handed(tmp_path, files | {"c_3_3_x.zip": "no zip"})
    assert all(students["a"].folder in file.parents for file in tmp_path.rglob("a.py")) and students["a"].has("a.py")
    assert "limit of 1 MB" in students["b"].fault and "cannot be unpacked" in students["c"].fault


def test_two_files_that_may_be_meant_are_not_guessed_between(tmp_path):
    student = handed(tmp_path, {"a_1_1_x.zip": zipped({"old/a.py": "", "new/a.py": ""})})["a"]
    with pytest.raises(downloads.Lacking, match="either may be meant"):
        student.path_of("a.py")
    with pytest.raises(InputError, match="there is no"):
        downloads.read_download(tmp_path / "gone.zip", tmp_path, Roster([]), {})


@posix_only
def test_a_program_takes_arguments_and_answers_in_a_file(site):
    code = """import sys
assert sys.argv[1:] == ["1,2,3,4,5,6,7,0,8", "1,2,3,4,5,6,7,8,0"]
open("output.txt", "w").write("path_to_goal: ['Right']\\ncost_of_path: 1\\nnodes_expanded: 9")"""
    options = "--solver", f"x={PYTHON} {site.write('driver.py', code)} {{start}} {{goal}}", "--pictures", "none"
    more = "--answer-file", "output.txt", "--answer-after", "path_to_goal:"
    site.run("123456708 123456780 most-expanded=20/10/5 points=12", *options, *more, status=1)
    assert site.rows("grades.csv")[0]["score"] == "10"  # the path, and two tiers of three


@posix_only
def test_a_program_prints_its_order_and_its_cells(site):
    said = {"sound": "0,0 1,0 0,1 1,1 0,2", "eager": "0,0 0,1 0,2"}
    for name, order in said.items():
        site.write(f"{name}/s.sh", "".join(f"echo expand={cell}\n" for cell in order.split()) + "echo 0,0 0,1 0,2 1,2")
    site.write("m.txt", "S..\n..E")
    printed = site.run("maze m.txt like=bfs", "--solver", "sh */s.sh", "--pictures", "none", status=1)
    assert "sound: 1 of 1 passed" in printed and "Step 3: you expanded 0,2 (depth 2) while 1,0 (depth 1)" in printed


@posix_only
def test_an_inadmissible_heuristic_earns_nothing_for_its_count(site):
    head = "def h(board, goal):\n    return {} * sum(0 != a != b for a, b in zip(sum(board, ()), sum(goal, ())))"
    for name, weight in (("fair", 1), ("unfair", 3), ("zero", 0)):
        site.write(f"subs/{name}/h.py", head.format(weight))
    site.run("413/025 123/450 most-expanded=1.5x points=2", "--heuristic", "subs/*/h.py:h", status=1)
    assert {row["who"]: row["score"] for row in site.rows("grades.csv")} == {"fair": "2", "unfair": "0", "zero": "1"}


def test_the_blank_answer_sheet_is_read_back(site):
    line = f"graph random size=9 dead-ends=2 like=astar names={site.write('r.txt', 'Ann' + chr(10) + 'Bo')}"
    site.run(f"{line} question='Trace <A*>.'", "--handout", "--pictures", "none")
    assert "Trace &lt;A*&gt;." in site.page("handout.html")
    rows = site.rows("answer-sheet.csv")
    for row, entry in zip(rows, read(line), strict=True):
        result = solvers.solve(entry.problem, "astar")
        order = list(result.trace["state"])
        assert len(order) - len(result.moves) > 2
        order = order if row["who"] == "Ann" else [order[0], *order[2:]]
        row |= {"moves": " ".join(["S", *result.moves]), "order": " ".join(order), "cost": f"{result.cost} km"}
    with (site.folder / "a.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    printed = site.run(line, "--answers", "a.csv", "--pictures", "none", status=1)
    ann, bo = (float(row["score"]) for row in site.rows("grades.csv"))
    assert ann == 1 and 0.75 < bo < 1 and "Step 2: you expanded" in printed


@pytest.mark.parametrize(("like", "status"), [("", 0), ("like=ucs", 2)])
def test_a_row_for_a_search_that_was_not_asked_for_changes_no_score(site, like, status):
    rows = "ann,Q,ucs,S A G,S A\nbo,Q,ucs,S A G,S A\nbo,Q,bfs,S G,S A\ned,Q,bfs,S G,S A"
    sheet = site.write("a.csv", f"who,problem,algorithm,moves,order\n{rows}")
    line = f"graph S -> A 1; A -> G 1; S -> G 9; start S; goal G name=Q {like}"
    site.run(line, "--handout", "--algorithms", "ucs", "--pictures", "none")
    site.run(line, "--answers", sheet, "--pictures", "none", status=status)
    assert {row["who"]: row["score"] for row in site.rows("grades.csv") if row["score"] != "0"} == {
        "ann": "1",
        "bo": "1",
    }
