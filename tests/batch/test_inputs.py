"""Folders, --with, and what the command says of how it read them."""

import json

import numpy as np
import pytest
from PIL import Image

from solvers.kinds.reading.shared_options import parse_shared
from tests.formats import drawing
from tests.formats.test_pictures import BLOCKS
from tests.support import posix_only, read

QUICK = ("--pictures", "none", "--algorithms", "bfs")


@posix_only
def test_what_a_folder_leaves_out_is_named_and_is_no_error(site):
    site.write("levels/a.json", json.dumps(["S.#", "..E"]))
    for name in ("levels/notes.md", "levels/.old.txt", "elsewhere/b.txt", "levels/site/mine.txt"):
        site.write(name, "S.E")
    site.write("levels/package.json", json.dumps({"name": "game", "files": ["dist", "src"]}))
    np.save(site.folder / "levels" / "weights.npy", np.zeros((2, 2, 2)))
    Image.effect_noise((9, 9), 80).resize((90, 90)).save(site.folder / "levels" / "photo.jpg")
    (site.folder / "levels" / "linked").symlink_to(site.folder / "elsewhere")
    site.out, left_out = (
        site.folder / "levels" / "site",
        ".old.txt linked notes.md package.json photo.jpg mine.txt weights.npy",
    )
    printed, before = site.run("", "levels", "--out", site.out, *QUICK), site.snapshot()
    assert [row["source"] for row in site.rows()] == ["levels/a.json:1"]
    assert all(name in printed and name in site.page() for name in left_out.split())
    assert site.run("", "levels", "--out", site.out, *QUICK).count("Left out") == 7 and site.snapshot() == before


def test_a_broken_level_is_an_error_whatever_its_suffix(site):
    site.write("levels/a.txt", "S.E")
    site.write("levels/b.json", json.dumps([[1, 1, 1], [1, 0, 1], [1, 1, 1]]))
    assert "b.json:1: error: the maze has no start" in site.run("", "levels", *QUICK, status=2)


def test_choices_are_said_once_for_all_the_files_that_they_hold_for(site):
    for name, row in (("a", "S**E"), ("b", "E**S")):
        site.write(f"levels/{name}.txt", f"{row}\n....")
    site.write("levels/c.csv", "Hills\n1,5\n2,1")
    printed = site.run("", "levels", "--with", "games=5", *QUICK).replace("\\", "/")
    assert "levels/a.txt:1 and 1 more: The wall is '*', and '.' is open.\n" in printed
    assert "The numbers are costs, each paid on entering its cell. Line 1, 'Hills', was skipped" in printed
    assert "--with games= applies to no problem" in printed


def test_shared_options_go_where_they_apply_and_a_lines_own_option_wins(tmp_path):
    (tmp_path / "ids.csv").write_text("4,29,4\n4,4,4")
    (tmp_path / "drawn.txt").write_text("+--+--+\n|S  G |\n+--+--+")
    lines = [f'maze "{tmp_path / name}"' for name in ("ids.csv", "drawn.txt")]
    lines += [lines[0] + " moves=4 expect=9", "123804765", "maze random generator=terrain", "hunt games=5"]
    shared = parse_shared("wall=29 moves=8 goal=snail loops=0.1 expect=solvable")
    ids, drawn, own, board, hills, hunt = read("\n".join(lines), shared=shared)
    assert not ids.problem.terrain.open[0, 1] and [e.problem.diagonal for e in (ids, drawn, own, hills)] == [1, 1, 0, 1]
    assert board.problem.start == board.problem.goal
    assert [str(entry.expect) for entry in (ids, own, board, hunt)] == ["solvable", "9", "solvable", "None"]
    assert "does not apply to a drawing" in read(f"{lines[1]} wall=29")[0].message


@pytest.mark.parametrize(
    ("options", "cause"), [("wal=0", "Did you mean wall="), ("0", "only options"), ("costs=~", "SYMBOL:COST")]
)
def test_bad_shared_options_stop_the_batch(site, options, cause):
    assert cause in site.run("S.E", "--with", options, status=2) and not site.out.exists()


def test_the_page_lays_the_path_over_the_users_picture(site):
    drawn = drawing.painted(BLOCKS, 40, 4, 150, ("navy", "#ffffe0"))
    drawn.save(site.folder / "maze.png")
    site.run("", "maze.png", *QUICK)
    folder = site.out / site.rows()[0]["directory"]
    assert 'src="picture.png"' in site.page(f"{folder.name}/index.html")
    before, after = np.asarray(drawn), np.asarray(Image.open(folder / "picture.png"))
    changed = (before != after).any(axis=2)
    assert changed.sum() > 40 * 10 * int(site.rows()[0]["cost"]) and (before[changed] == (255, 255, 224)).all()
