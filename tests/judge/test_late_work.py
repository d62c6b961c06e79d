"""A later command changes only the grades that it should."""

import json
import shutil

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


def test_a_problem_that_most_code_never_ran_on_costs_it_nothing(site):
    assert "2 submissions, such as Ann, has not run on 'Second'" in mark(site, FIRST + SECOND, LATE)
    assert grades_of(site) == ["100", "0", "100"]
    assert all(text in site.page("class.html") for text in (">Score of 2<", '"n">0 of 1</td>\n<td class="n">0 of 1<'))
    mark(site, SECOND, {"bo_2_4_search.py": RIGHT})
    assert grades_of(site) == ["50", "50", "100"]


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
