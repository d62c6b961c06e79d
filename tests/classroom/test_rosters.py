"""A grade goes to the right student, in a file that their system imports."""

import csv
import io
import zipfile

import pytest

from solvers.classroom.reading.downloads import read_download
from solvers.classroom.reading.roster import roster_of
from solvers.classroom.reports.gradebook import grade_column
from solvers.formats.rosters import read_class_list
from solvers.runtime import notices
from solvers.runtime.errors import InputError
from tests.support import posix_only

CANVAS = """Student,ID,SIS User ID,Section,Notes,HW 1 (55),+ Bonus (57),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,1.00,(read only)
"Lee, Ann",101,71,A,- needs time,,1,80
"Müller, Bo",102,101,A,,,,0
"Roy, Cy",103,S3,A,,EX,,0
"""
TAIL = ',,100.00,Yes,"Monday, 4 January",-,'
HEAD = "Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments"
MOODLE = f"""Identifier,Full name,Email address,Status,Group,{HEAD}
Participant 71,Ann Lee,a@x.test,Submitted,Team A{TAIL}"- good “start”, so far"
Participant 72,Bo Müller,b@x.test,Submitted,Team A{TAIL}"Good.
Add tests, comments, and a README."
Participant 73,Cy Roy,c@x.test,Submitted,Team B{TAIL}
"""
NO_GROUPS = MOODLE.replace("Group,", "Marker,")
ANONYMOUS = f"Identifier,Status,{HEAD}\nParticipant 71,Submitted{TAIL}\nParticipant 72,Submitted{TAIL}"
GERMAN = """ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert
Teilnehmer/in71,Ann Lee,a@x.test,Abgegeben,,"100,00",Ja,Montag,-
Teilnehmer/in72,Ann Lee,b@x.test,Abgegeben,,"100,00",Ja,Montag,-
"""
EXPORT = "First name,Last name,ID number,Assignment: HW 1 (Real),Course total (Real)\nAnn,Lee,71,-,-\nBo,Müller,5,-,-"


def zip_of(site, names, content=""):
    with zipfile.ZipFile(site.folder / "d.zip", "w") as archive:
        for name in names:
            archive.writestr(name, content)
    return site.folder / "d.zip"


@pytest.mark.parametrize(
    ("roster", "file", "students", "is_announced"),
    [
        (CANVAS, "leeann_101_1_s.py", ["Lee, Ann"], False),
        (CANVAS.replace('",101,', '",101.0,'), "leeann_101_1_s.py", ["Lee, Ann"], False),
        (CANVAS, "annie_101_1_s.py", ["Lee, Ann"], True),
        (CANVAS, "leeann_71_1_s.py", ["leeann (71)"], False),  # a namesake of another section
        (CANVAS, "Zed Out_101_assignsubmission_file/s.py", ["Zed Out"], False),
        (CANVAS, "Bo Müller_71_assignsubmission_file/s.py", ["Müller, Bo"], False),
        (CANVAS, "anon_101_1_s.py", ["anon (101)"], False),
        (CANVAS, "LATE_anon_Xy3k9_1_s.py", ["anon (Xy3k9)"], False),
        ("name,id,team\nAnn,1,Red Team\nBo,2,Red Team\nCy,3,", "redteam_3_1_s.py", ["Ann", "Bo"], False),
        (EXPORT, "Zed Out_71_assignsubmission_file/s.py", ["Zed Out"], False),
        (EXPORT, "Team A_5_assignsubmission_file/s.py", ["Team A"], False),
        (MOODLE, "Team A_73_assignsubmission_file/s.py", ["Ann Lee", "Bo Müller"], False),
        (MOODLE, "Team A-Bo Müller_72_assignsubmission_file/s.py", ["Bo Müller"], False),
        (MOODLE, "Participant_73_assignsubmission_file/s.py", ["Cy Roy"], False),
        (NO_GROUPS, "Team A_73_assignsubmission_file/s.py", ["Team A"], False),
        (ANONYMOUS, "Participant_72_assignsubmission_file/s.py", ["Participant 72"], False),
        (ANONYMOUS, "Team A_72_assignsubmission_file/s.py", ["Team A"], False),
        (GERMAN, "Ann Lee_72_assignsubmission_file/s.py", ["Ann Lee (72)"], False),
        (GERMAN, "Teilnehmerin_71_assignsubmission_file/s.py", ["Ann Lee (71)"], False),
    ],
)
def test_an_id_is_matched_only_in_its_own_systems_column(site, monkeypatch, roster, file, students, is_announced):
    monkeypatch.setattr(notices, "listeners", [(said := []).append])
    known = roster_of(read_class_list(site.write("r.csv", roster)))
    found = read_download(zip_of(site, [file]), site.folder, known, {})
    assert [one.who for one in found] == students
    assert any("but not its name" in notice.text for notice in said) == is_announced


def test_a_name_that_is_too_long_for_a_file_costs_only_its_student(site):
    names = [f"ann_1_1_{'x' * 300}.py", "bo_2_2_s.py", f"Cy_3_assignsubmission_file/{'deep/' * 900}s.py"]
    found = read_download(zip_of(site, names), site.folder, roster_of(None), {})
    assert {one.who: one.has("s.py") for one in found if one.who != "Cy"} == {"ann": False, "bo": True}


@pytest.mark.parametrize(
    ("roster", "wanted", "column"),
    [
        (CANVAS, "hw 1", 5),
        (CANVAS, "HW 2", None),
        (CANVAS, "", None),
        (CANVAS, "HW1", "Did you mean 'HW 1 (55)'"),
        (CANVAS, "Bonus", "Did you mean"),
        (CANVAS, "Current Score", "no assignment's column"),
        (EXPORT, "HW 1", 3),
        (MOODLE, "HW 1", "only from its column 'Grade'"),
        (GERMAN, "", 4),
    ],
)
def test_the_grades_column(site, roster, wanted, column):
    class_list = read_class_list(site.write("r.csv", roster))
    if isinstance(column, str):
        with pytest.raises(InputError) as refusal:
            grade_column(class_list, wanted)
        assert column in str(refusal.value)
    else:
        assert grade_column(class_list, wanted) == column


def marked(site, roster, names, *more):
    options = "--submissions", zip_of(site, names, "echo R"), "--roster", site.write("r.csv", roster), *more
    printed = site.run("1203", *options, "--solver", "sh s.sh", "--algorithms", "none", "--pictures", "none")
    return list(csv.reader(io.StringIO((site.out / "gradebook.csv").read_text("utf-8-sig")))), printed


@posix_only
def test_canvas_gets_only_the_identity_and_the_one_grade(site):
    rows, printed = marked(site, CANVAS, ["leeann_101_1_s.sh", "roycy_103_2_s.sh"], "--grade-column", "HW 1")
    assert rows[0] == ["Student", "ID", "SIS User ID", "Section", "HW 1 (55)"]
    assert [row[4] for row in rows[1:]] == ["Manual Posting", "10.00", "10", "0", "EX"]
    assert "keep the grade that you gave them: Roy, Cy" in printed and "EX (yours)" in site.page("class.html")


@posix_only
def test_a_groups_mark_waits_for_a_roster_that_names_its_members(site):
    rows, printed = marked(site, NO_GROUPS, ["Team A_71_assignsubmission_file/s.sh"])
    assert [row[5] for row in rows[1:]] == ["", "", ""] and "The work of Team A may be theirs" in printed
    rows, _ = marked(site, MOODLE, ["Team B_71_assignsubmission_file/s.sh"])
    assert [row.pop(5) for row in rows[1:]] == ["100", "100", "100"]
    assert rows[1:] == [row[:5] + row[6:] for row in csv.reader(io.StringIO(MOODLE))][1:]


@posix_only
def test_a_late_namesake_replaces_nobodys_marks_even_with_no_roster(site):
    for name, answer in (("leeann_1_1_s.sh", "echo R"), ("leeann_2_2_s.sh", "echo U")):
        site.run("1203", "--submissions", zip_of(site, [name], answer), "--solver", "sh s.sh", status=None)
    assert {row["who"]: row["score"] for row in site.rows("grades.csv")} == {"leeann": "1", "leeann (2)": "0"}
