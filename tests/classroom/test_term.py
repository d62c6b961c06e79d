"""An instructor's commands, one after another into one folder."""

import contextlib
import csv
import html
import io
import re
import shlex
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest

from solvers.classroom.paper.saved_list import saved_list
from solvers.classroom.questions import Posed, numbered, numbered_as_printed
from solvers.classroom.reading.roster import Roster
from solvers.formats.entries import each_once
from solvers.kinds.reading.reader import Reader
from solvers.reports.recordings import file_name_of
from tests.judge.submissions import EXAMPLE
from tests.support import PUBLIC_DATA, needs_public_data, posix_only, read, wait_until

NAMES = ["Ann Lee", "Zoë Ng", "Bo Diaz", "Cy Wu", "Di Roy", "Ed Fox", "Flo Oh", "Gus Ito"]
QUICK = ("--algorithms", "astar", "--pictures", "none")
SOLVER = ("--solver", f"{shlex.quote(sys.executable)} -S subs/*/solve.py")


def homework(site, names=NAMES):
    """There are only eight such boards, so students share them, and some draw one twice."""
    line = f"puzzle random cost=3 seed=13 names={site.write('roster.txt', chr(10).join(names))}"
    return f"{line} name=Q1\n{line} name=Q2\nmaze random size=7x7 seed=2 name=Maze"


def keyed_answers(site):
    """What perfect students would hand in: by name, the number and the path of each question on their sheets."""
    answers = {}
    for sheet in site.page("key.html").split("<section")[1:]:
        owner = html.unescape(re.search("<h1>(.*?)</h1>", sheet)[1])
        (number,), (path,) = re.findall(r"<h2>(\d+)\.", sheet), re.findall(r"Path: (?:<[^>]*>)*([ULDR ]+)", sheet)
        answers.setdefault(owner, []).append((number, path))
    common = answers.pop("")
    return {name: own + common for name, own in answers.items()}


def sheet_of(site, file, answers):
    rows = (f"{name},{number},{path}" for name, own in answers.items() for number, path in own)
    return site.write(file, "\n".join(["who,problem,moves", *rows]))


def grades(site):
    rows = csv.DictReader(io.StringIO((site.out / "grades.csv").read_text("utf-8-sig")))
    return {row["who"]: f"{row['right']}/{row['problems']}" for row in rows}


def page_of(who):
    return f"feedback/{file_name_of(who)}.html"


def names_of_children(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return [child.name() for child in psutil.Process(process.pid).children(recursive=True)]
    return []


def contents(site, pattern):
    return {name: content for name, (_, content) in site.snapshot().items() if re.match(pattern, name)}


@posix_only
def test_a_term_loses_no_file_and_no_mark(site):
    batch, rules = homework(site), ("--with", "rules=cs188")
    boards = [entry.problem.start for entry in read(batch)[:16]]
    assert any(one == other for one, other in zip(boards[:8], boards[8:])) and boards[:8] != boards[8:]
    site.run(batch, *rules, *QUICK, "--handout")
    printed, answers = contents(site, "handout|key"), keyed_answers(site)
    assert all([number for number, _ in own] == ["1", "2", "3"] for own in answers.values())

    late = {"Ann Lee": [answers["Ann Lee"].pop()], "Gus Ito": answers.pop("Gus Ito")}
    answers["Bo Diaz"][0] = ("Q1", "U U U U")
    on_time, before = ("--answers", sheet_of(site, "answers.csv", answers)), site.snapshot()
    assert "out/handout.txt in place of the list" in site.run(batch, *on_time, *QUICK, status=2)
    assert site.snapshot() == before
    site.run("", "out/handout.txt", *on_time, *QUICK, status=1)
    wanted = dict.fromkeys(NAMES[:-1], "3/3") | {"Ann Lee": "2/2", "Bo Diaz": "2/3"}
    assert grades(site) == wanted and "1 not answered" in site.page(page_of("Ann Lee"))

    site.run("1203", *QUICK)
    site.run(batch, *rules, "--answers", sheet_of(site, "late.csv", late), *QUICK)
    assert grades(site) == (wanted := wanted | {"Ann Lee": "3/3", "Gus Ito": "3/3"})

    site.write("subs/zoe_ng/solve.py", EXAMPLE)
    site.write("subs/leeann/solve.py", EXAMPLE)
    site.run(batch, *rules, *SOLVER, *on_time, *QUICK, status=1)
    assert grades(site) == (wanted := wanted | {"Ann Lee": "6/6", "Zoë Ng": "6/6"})

    marked = contents(site, "feedback|grades")
    site.write("subs/zoe_ng/solve.py", "import os\nos.execvp('sleep', ['sleep', '600'])")
    process = site.start(batch, *rules, *SOLVER, *QUICK)
    wait_until(lambda: "sleep" in names_of_children(process))
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 130 and contents(site, "feedback|grades") == marked
    assert contents(site, "handout|key") == printed and len(marked) == 9
    for name, page in marked.items():
        assert name == "grades.csv" or sum(student.encode() in page for student in NAMES) == 1
    assert "Move 1 is illegal" in next(page.decode() for name, page in marked.items() if "bo-diaz" in name)
    links = re.findall(r'class="badge mark \w+" href="([^"#]+)#([^"]+)"', site.page("class.html"))
    assert len(links) == 30 and all(f'id="{anchor}"' in site.page(page) for page, anchor in links)

    del answers["Bo Diaz"]
    site.run("", "out/handout.txt", "--answers", sheet_of(site, "kept.csv", answers), *QUICK, "--prune")
    assert set(grades(site)) == set(answers) and len(contents(site, "feedback")) == 6
    assert contents(site, "handout|key") == printed
    assert not any(b'"who": "Bo Diaz"' in content for content in contents(site, "").values())


@posix_only
def test_a_resubmission_replaces_the_mark_however_its_folder_is_spelt(site):
    batch = homework(site, NAMES[:2])
    site.write("subs/ann-lee/solve.py", "print('U')")
    site.run(batch, *SOLVER, *QUICK, status=1)
    site.write("subs/Lee_Ann/solve.py", EXAMPLE)
    assert "both the work of Ann Lee" in site.run(batch, *SOLVER, *QUICK, status=2)
    (site.folder / "subs/ann-lee/solve.py").unlink()
    assert "marked under that name" in site.run(batch.replace("seed=13", "seed=1"), *SOLVER, *QUICK, status=2)
    site.run(batch, *SOLVER, *QUICK)
    assert grades(site) == {"Lee_Ann": "3/3"} and len(contents(site, "feedback")) == 1


def test_one_students_answer_leaves_the_others_heuristics_marked(site):
    for who in ("ann", "bo"):
        site.write(f"subs/{who}/h.py", "def h(board, goal): return 0")
    site.run("1203 name=a", "--heuristic", "subs/*/h.py:h", *QUICK)
    site.run("1203 name=a", "--answers", site.write("a.csv", "who,problem,moves\nann,a,R"), *QUICK)
    assert grades(site) == {"ann": "1/1", "bo": "1/1"}


def test_a_marked_handout_keeps_its_problems_its_numbers_and_its_marks(site):
    batch = '1203 name=own owner="Ann Lee"\n0132 name=makeup owner="Bo Diaz"\n1032 name=common'
    other, longer = batch.replace("1203", "0213"), batch + '\n2013 name=extra owner="Ann Lee"'

    def mark(rows, status=0):
        return site.run(longer, "--answers", site.write("a.csv", f"who,problem,moves\n{rows}"), *QUICK, status=status)

    site.run(other, *QUICK, "--handout")
    assert "other problems than the one that it replaces" in site.run(batch, *QUICK, "--handout")
    mark("Ann Lee,1,R\nAnn Lee,2,D")
    assert "is not the problem" in site.run(other, *QUICK, "--handout", status=2)
    said = mark("Ann Lee,1,\nAnn Le,common,D\nAnn Lee,makeup,RD", status=2)
    assert "Did you mean Ann Lee?" in said and "is set for Bo Diaz" in said
    assert grades(site) == {"Ann Lee": "2/2"}


def test_an_inherited_handout_keeps_its_numbers():
    entries = numbered(read("1203 owner=Ann\n0132 owner=Bo\n0132 owner=Ann\n1203 owner=Bo\n1032"))
    printed = [Posed("", "", entry.problem.directory, 0) for entry in entries]
    assert [entry.number for entry in numbered_as_printed(entries, printed)] == [1, 2, 2, 1, 0]


def test_a_failed_write_keeps_the_grades(site):
    batch, answers = "1203 name=a\n0132 name=b", site.write("a.csv", "who,problem,moves\nann,a,R\nbo,b,RD")
    site.run(batch, "--answers", answers, *QUICK)
    marked = contents(site, "feedback|grades")
    (site.out / "01321230" / "results.json.pathfolio-part").mkdir()
    assert "Finished reports are kept" in site.run(batch, "--answers", answers, *QUICK, "--max-nodes", 999, status=1)
    assert contents(site, "feedback|grades") == marked and len(marked) == 3


def test_late_answers_to_other_problems_of_the_same_names_are_refused(site):
    line, answers = "maze random size=7x7 name=Q1", site.write("a.csv", "who,problem,moves\nZoë,Q1,unsolvable")
    site.run(line, "--with", "seed=4", "--answers", answers, *QUICK, status=1)
    assert (site.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfwho,")
    assert "was marked under that name" in site.run(line, "--answers", answers, *QUICK, status=2)


@posix_only
def test_feedback_names_no_classmate_however_the_folders_are_spelt(site):
    for folder in ("Ann Lee", "s1042"):
        site.write(f"subs/{folder}/solve.py", "print('U U U U U U')")
    assert "s1042." in site.run(homework(site), *SOLVER, *QUICK, status=1)
    assert grades(site) == {"Ann Lee": "0/3", "s1042": "0/17"}
    for name, page in contents(site, r"feedback/.*html").items():
        assert [student for student in NAMES if student.encode() in page] == NAMES[: "ann" in name]
        assert page.count(b'class="title"') == (3 if "ann" in name else 1)


@pytest.mark.parametrize(
    ("spelt", "name"),
    [
        ("lee, ann", "Ann Lee"),
        ("NgZoe", "Zoë Ng"),
        ("ann", ""),
        ("Li Bo", "Li Bo"),
        ("bo_li", "Bo Li"),
        ("Li, Bo", ""),
        ("moller_soren", "Søren Møller"),
        ("--", ""),
    ],
)
def test_a_name_is_known_in_other_spellings_unless_it_fits_two(spelt, name):
    assert Roster([*NAMES, "Bo Li", "Li Bo", "Søren Møller"]).find(spelt) == name


def reads_back(entries, folder):
    entries = each_once(numbered(entries))
    for name, text in saved_list(entries, "saved", "a comment").items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    again = numbered(list(Reader().read_file(folder / "saved.txt")))
    facts = [
        [(one.question, one.number, one.owner, one.problem.directory) for one in some] for some in (entries, again)
    ]
    return facts[0] == facts[1]


def test_a_saved_list_gives_the_same_questions(site):
    roster = site.write("r.txt", 'O\'Brien #2\nDee "DJ" x=y')
    lines = [
        *(f"{kind} random names={roster} rules=cs188" for kind in ("puzzle", "maze", "graph")),
        f"maze random generator=terrain moves=8 corners=cut ties=name names={roster} name=Q4",
        "puzzle random size=2x5 count=2 goal=snail",
        "maze random size=1x9 generator=scatter density=0 goal=0,3/0,8",
        'graph "Old Town" -- B 0.1; B -- "Old Town" 7; B -> G 1e-7; h B 2; start B; goal G',
        f"graph {site.write('g.gr', 'p sp 4 2' + chr(10) + 'a 3 1 5' + chr(10) + 'a 1 2 5')} start=3 goal=2",
    ]
    assert reads_back(read("\n".join(lines)), site.folder)


@needs_public_data
def test_a_saved_list_gives_the_same_public_problems(site):
    folders = ("cases", "reading", "micromouse", "cs50", "pacman", "graphs", "princeton", "weighted")
    files = [file for name in folders for file in (PUBLIC_DATA / name).iterdir() if file.stat().st_size < 100_000]
    entries = [item for file in sorted(files) for item in Reader().read_file(file) if getattr(item, "searched", None)]
    assert len(entries) > 60 and [entry.source for entry in entries if not reads_back([entry], site.folder)] == []


def test_a_class_that_was_marked_before_marks_were_kept_resumes_whole(site):
    shutil.unpack_archive(Path(__file__).with_name("marked-class.tar.xz"), site.folder)
    old, before = contents(site, "handout|key|feedback"), grades(site)
    late = "--answers", "late.csv", *QUICK
    assert "is not the problem" in site.run("", "homework.txt", "--with", "seed=9", *late, status=2)
    site.run("1203", *QUICK)
    assert grades(site) == before == {"Ann": "2/2", "Bo": "0/1", "cy": "0/6"}
    site.run("", "homework.txt", *late)
    assert grades(site) == before | {"Bo": "1/2"} and "Move 1 is illegal" in site.page(page_of("Bo"))
    now = contents(site, "handout|key|feedback")
    assert [name[:11] for name in old if now[name] != old[name]] == ["feedback/bo"]
