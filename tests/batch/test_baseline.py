from xml.etree import ElementTree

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
