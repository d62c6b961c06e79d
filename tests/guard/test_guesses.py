"""A check rests on no guess."""

from tests.formats.tiled_maps import CORRIDOR, EXIT, START, level, objects, point

QUICK = ("--algorithms", "astar", "--pictures", "none")


def test_a_level_that_lost_its_marks_or_holds_a_stranger_fails_its_checks(site):
    levels = {
        "exit.txt": "S.E\n...",
        "both.txt": ".SE\n...",
        "bare.txt": "..#\n#..",
        "door.tmx": level(CORRIDOR, objects(START, EXIT)),
    }
    for name, text in levels.items():
        site.write(f"levels/{name}", text)
    assert "4 of 4 checks passed" in site.run("", "levels", "--with", "expect=solvable", *QUICK, "--out", "before")
    site.write("levels/exit.txt", "S.K\n...")
    site.write("levels/both.txt", "...\n...")
    site.write("levels/door.tmx", level(CORRIDOR, objects(START, EXIT, point("door", 1, 2))))
    assert "the object 'door'" in site.run("", "levels", *QUICK)
    assert sum("Nothing accounts for the object" in page.read_text("utf-8") for page in site.reports()) == 1
    said = site.run("", "levels", "--with", "reach=all", *QUICK, status=1)
    assert "2 of 4 checks passed" in said and "Mark the goal E" in said
    said = site.run("", "levels", "--with", "ignore=door", "--baseline", "before", *QUICK, status=1)
    assert "2 of 4 checks passed" in said and "the baseline marked its start and goal" in said


def test_a_check_that_reached_nothing_fails(site):
    assert "applies to no problem" in site.run("1203", "--with", "reach=all", *QUICK, status=1)
    site.write("levels/intro.txt", "S.E\n...")
    site.write("levels/README.md", "Our levels")
    site.write("levels/world/one.lvl", "{}")
    site.run("", "levels", *QUICK)
    said = site.run("", "levels", "--with", "expect=solvable", *QUICK, status=1)
    assert "1 of 2 checks passed" in said and "one.lvl" in said
    site.run("", "levels", "--with", "expect=solvable ignore=.lvl", *QUICK)
