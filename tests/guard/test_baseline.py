import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

QUICK = ("--algorithms", "astar", "--pictures", "none")
LEVELS = {
    "longer": "S..\n...\n..E",
    "blocked": "S..\n...\n..E",
    "moved": "S...\n...E",
    "same": "S.E\n...",
    "gone": "SE\n..",
}
EDITS = {
    "longer": "S#...\n.#.#.\n...#E",
    "blocked": "S#.\n##.\n..E",
    "moved": ".S..\n...E",
    "same": "S.E\n...",
    "new": "ES\n..",
}


def test_edited_levels_are_matched_by_path_and_only_worse_ones_fail(site):
    for folder, levels in (("old", LEVELS), ("new", EDITS)):
        for name, text in levels.items():
            site.write(f"{folder}/{name}.txt", text)
    site.run("", "old", *QUICK, "--out", "before")
    site.write("summary.md", "Earlier step\n")
    reports = "--junit", "reports/junit.xml", "--summary", "summary.md"
    printed = site.run("", "new", *QUICK, "--baseline", "before", *reports, status=1)
    assert "rose from 4 to 10" in printed and "is now unsolvable" in printed
    assert all(heading in site.page("changes.html") for heading in ("Worse: 2", "Better: 1", "New: 1", "Gone: 1"))
    suite = ElementTree.parse(site.folder / "reports/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), len(suite.findall("testcase/failure"))) == ("4", "2", 2)
    summary = (site.folder / "summary.md").read_text("utf-8")
    assert summary.startswith("Earlier step\n") and "2 of 4 checks passed" in summary
    site.run("", "old", *QUICK, "--baseline", "before")


def test_ends_tell_apart_several_problems_on_one_map_and_rules_never_match(site):
    site.write("a.txt", "....\n....")
    site.run("maze a.txt goal=0,1 start=0,0\nmaze a.txt goal=1,3 start=0,0\n1203", *QUICK, "--out", "before")
    site.write("a.txt", "....\n#...")
    site.run(
        "maze a.txt goal=1,3 start=0,0\nmaze a.txt goal=0,1 start=0,0\nmaze a.txt moves=8\n1203",
        *QUICK,
        "--baseline",
        "before",
    )
    assert "Changed: 2" in site.page("changes.html") and "New: 1" in site.page("changes.html")


def test_a_lists_mazes_are_matched_wherever_the_list_lies_and_their_starts_move(site):
    for folder, grid, row in (("old", "...\n...", 0), ("new", ".#.\n.#.", 1)):
        site.write(f"{folder}/map.txt", grid)
        site.write(f"{folder}/list.txt", f"maze map.txt start={row},0 goal=0,2\nmaze map.txt start={row},0 goal=1,2")
    site.run("", "old/list.txt", *QUICK, "--out", "before")
    assert "0 of 2 checks passed" in site.run("", "new/list.txt", *QUICK, "--baseline", "before", status=1)


def test_a_baseline_that_could_never_fail_is_refused(site):
    site.run("1203", *QUICK)
    before = site.snapshot()
    assert "the output folder itself" in site.run("1203", "--baseline", "./out/", status=2)
    assert "matches" in site.run("1230", "--baseline", "out", "--out", "next", status=2)
    assert "batch.json" in site.run("1203", "--baseline", "nowhere", status=2)
    assert site.snapshot() == before and not (site.folder / "next").exists()


def changes(site, before, after, *given, status=0, algorithms=("astar", "astar")):
    """What the command says of the files `after` against those `before`."""
    for folder, files in (("old", before), ("new", after)):
        for name, text in files.items():
            site.write(f"{folder}/{name}", text)
    old, new = ([f"{folder}/{part}" for part in given] or [folder] for folder in ("old", "new"))
    site.run("", *old, "--pictures", "none", "--algorithms", algorithms[0], "--out", "before", status=None)
    return site.run(
        "", *new, "--pictures", "none", "--algorithms", algorithms[1], "--baseline", "before", status=status
    )


EASY, BROKEN, HARDER = "1 2 3/4 5 6/0 7 8", "1 2 3/4 5 6/0 8 7", "1 2 3/0 5 6/4 7 8"


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ({"1.txt": EASY}, {"1.txt": BROKEN}, "is now unsolvable"),
        ({"1.txt": EASY.replace("/", "\n")}, {"1.txt": HARDER.replace("/", "\n")}, "rose from 2 to 3"),
        ({"1.txt": EASY}, {"1.txt": f"{HARDER} name=First"}, "rose from 2 to 3"),
        ({"1.txt": f"{EASY} name=A"}, {"moved.txt": f"{HARDER} name=A"}, "rose from 2 to 3"),
        ({"1.txt": f"{EASY}\n867254301"}, {"1.txt": f"123456708\n867254301\n{HARDER}"}, "rose from 2 to 3"),
        (
            {"a.txt": f"{EASY} name=A", "b.txt": "867254301 name=A"},
            {"0.txt": "123456708 name=A", "a.txt": f"{HARDER} name=A", "b.txt": "867254301 name=A"},
            "rose from 2 to 3",
        ),
        ({"m.txt": "S.E"}, {"m.txt": "S#E", "list.txt": "maze m.txt name=Hall"}, "is now unsolvable"),
        ({"m.txt": "SE..."}, {"m.txt": "..S.E"}, "rose from 1 to 2"),
        ({"m.csv": "1,2,2\n9,9,0.0001"}, {"m.csv": "1,2,2\n9,9,0.0002"}, "rose from 4.0001 to 4.0002"),
        ({"m.txt": "S.E"}, {"m.txt": "S.E", "new.txt": "S#E"}, "new, and unsolvable"),
        (
            {"m.txt": "S.E", "a.json": '["S.", ".E"]'},
            {"m.txt": "S.E", "a.json": "{}"},
            "no longer be read: this file is in no form",
        ),
    ],
)
def test_what_got_worse_fails(site, before, after, reason):
    printed = changes(site, before, after, status=1)
    assert reason in printed and "1 worse" in printed and "Nothing" not in site.page("changes.html")


def test_a_new_level_may_say_that_it_is_unsolvable(site):
    after = {"m.txt": "S.E", "new.txt": f"{BROKEN} expect=unsolvable"}
    assert "1 same, 1 new, 1 gone" in changes(site, {"m.txt": "S.E", "old.txt": "E.S"}, after)


def test_two_folders_with_the_same_file_are_kept_apart(site):
    before, after = {"a/1.txt": "SE", "b/1.txt": "S...E"}, {"a/1.txt": "S..E", "b/1.txt": "SE"}
    assert "a/1.txt:1: check failed: 1: the cheapest cost rose from 1 to 3" in changes(
        site, before, after, "b", "a", status=1
    ).replace("\\", "/")


def test_a_level_that_no_longer_reads_is_worse_and_its_mend_is_better(site):
    good, bad = {"a.txt": "S.E", "b.txt": "S..\n..E"}, {"a.txt": "S.E", "b.txt": "S..\n.SE"}
    changes(site, good, bad, status=2)
    assert all(text in site.page("changes.html") for text in ("Worse: 1", "two starts")) and "Gone" not in site.page(
        "changes.html"
    )
    assert "1 better, 1 same" in site.run("", "old", *QUICK, "--baseline", "out", "--out", "mended")


def test_other_algorithms_or_another_query_make_nothing_worse(site):
    before = {"m.txt": ".....\n" * 5, "list.txt": "maze m.txt start=0,0 goal=4,0\nmaze m.txt start=1,1 goal=1,2"}
    after = {**before, "list.txt": "maze m.txt start=0,0 goal=4,0\nmaze m.txt start=2,0 goal=4,4"}
    assert "1 changed, 1 unmatched, 1 gone" in changes(site, before, after, algorithms=("astar", "dfs"))


def test_an_edit_passes_only_if_it_is_shown_to_be_no_worse(site):
    before, after = {"m.txt": "S....\n.....\nE...."}, {"m.txt": "S....\n#....\nE...."}
    assert "proved no optimum" in changes(site, before, after, algorithms=("dfs", "astar"), status=1)


def test_an_edited_level_is_drawn_before_and_after(site):
    changes(site, {"m.txt": "S..E\n....", "p.txt": EASY}, {"m.txt": "S#.E\n....", "p.txt": HARDER}, status=1)
    page = site.page("changes.html")
    assert "1 cell changed" in page and page.count('class="ringed"') == 4 and "R R" in page and "D R R" in page
    purple = []
    for picture in sorted(site.out.glob("assets/change-*.png")):
        pixels = np.asarray(Image.open(picture).convert("RGB"))
        assert (pixels == (255, 196, 0)).all(axis=2).any()
        purple.append((pixels == (0x7A, 0x2F, 0xC2)).all(axis=2).sum())
    assert purple[0] > purple[1] > 0  # after, then before
    names = set(site.out.glob("assets/change-*.png"))
    site.write("new/m.txt", "S.#E\n....")
    site.run("", "new", *QUICK, "--baseline", "before", status=1)
    assert len(set(site.out.glob("assets/change-*.png")) - names) == len(list(site.out.glob("assets/change-*"))) == 2


def test_changes_ring_a_levels_edit_and_tell_its_reason_and_its_new_soft_lock(site):
    before = {"lock.txt": "#.#.S.AE\n####a###", "shut.txt": "S.aA.E\n######"}
    after = {"lock.txt": "#.A.S.AE\n####a###", "shut.txt": "S..AaE\n######"}
    for folder, files in (("old", before), ("new", after)):
        for name, text in files.items():
            site.write(f"{folder}/{name}", text)
    options = "--with", "keys=a:A spend=keys", "--algorithms", "astar"
    site.run("", "old", *options, "--out", "before")
    printed = site.run("", "new", *options, "--baseline", "before", status=1)
    page, reason = site.page("changes.html"), "the key a at 0,4 lies behind its own door"
    assert reason in printed and reason in page and page.count("now it has a soft lock") == 1
    assert "1 cell changed" in page and "2 cells changed" in page
    pictures = [np.asarray(Image.open(file).convert("RGB")) for file in site.out.glob("assets/change-*.png")]
    assert len(pictures) == 4 and all((pixels == (255, 196, 0)).all(axis=2).any() for pixels in pictures)


def test_a_level_that_newly_fails_its_check_got_worse(site):
    site.write("a.txt", "S..E\n....\n....")
    site.run("", "a.txt", "--with", "reach=all", *QUICK, "--out", "before")
    site.write("a.txt", "S..E\n####\n....")
    site.run("", "a.txt", "--with", "reach=all", *QUICK, "--baseline", "before", status=1)
    assert "1 problem got worse" in site.page("changes.html") and "cannot reach 4" in site.page("changes.html")
    site.run("", "a.txt", "--with", "reach=all", *QUICK, "--baseline", "out", "--out", "again", status=1)
    assert "1 check failed" in (site.folder / "again" / "changes.html").read_text("utf-8")


def test_junit_always_has_a_case_and_no_two_of_one_name(site):
    for batch, count in (("1203", 1), ("puzzle random size=2x2 count=3 name=twin expect=solvable", 3)):
        site.run(batch, *QUICK, "--junit", "junit.xml")
        assert (
            len({case.get("name") for case in ElementTree.parse(site.folder / "junit.xml").iter("testcase")}) == count
        )


def test_a_site_of_the_first_release_resumes_whole_and_serves_as_a_baseline(site):
    shutil.unpack_archive(Path(__file__).with_name("first-release.tar.xz"), site.folder)
    shutil.copytree(site.folder / "site", site.out)
    files, rows = set(site.snapshot()), site.untimed_rows()
    assert "Kept" not in site.run("", "levels", "--algorithms", "bfs,astar", "--pictures", 1)
    assert {file for file in files if not file.startswith("assets/group-")} <= set(site.snapshot())  # now in figures/
    assert [{name: row[name] for name in rows[0]} for row in site.untimed_rows()] == rows
    assert "4 same" in site.run("", "levels", *QUICK, "--baseline", "site")
    site.write("levels/room.txt", "S#...\n.#.#.\n...#E")
    site.write("levels/board.txt", BROKEN)
    site.write("levels/list.txt", "1 2 3/0 4 5 name=Small")
    assert "3 worse" in site.run("", "levels", *QUICK, "--baseline", "site", status=1)
    assert len(list(site.out.glob("assets/change-*.png"))) == 2
