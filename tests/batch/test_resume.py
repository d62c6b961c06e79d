import json
import shutil

import pytest

from tests.support import PROJECT, Site

PUZZLE, FOLDER = "4 5 0/1 2 3 -> 1 2 3/4 5 0", "2x3-450123123450"
BATCH = f"{PUZZLE}\nmaze random size=9x9\nhunt games=20 size=10 bushes=8 rabbit=random"
FEW = ("--algorithms", "bfs,astar")


def timings(site):
    return {run["algorithm"]: run["seconds"] for run in site.results(FOLDER)["runs"]}


def test_a_rerun_rewrites_no_file_even_after_a_move_without_dot_files(site):
    site.run(BATCH, *FEW)
    moved = Site(site.folder / "elsewhere")
    shutil.copytree(site.out, moved.out, ignore=shutil.ignore_patterns(".*"))
    for where in (site, moved):
        before = where.snapshot()
        assert "3 already up to date" in where.run(BATCH, *FEW) and where.snapshot() == before
    site.run(BATCH, *FEW, "--baseline", moved.out)


def test_only_what_changed_is_run_and_nothing_is_discarded(site):
    site.run(PUZZLE, *FEW, "--pictures", "none")
    first = timings(site)
    site.run(PUZZLE, "--algorithms", "bfs,astar,dfs")
    assert first.items() < timings(site).items() and (site.out / FOLDER / "bfs.gif").exists()
    wide = site.snapshot()
    site.run(PUZZLE, "--algorithms", "dfs", "--pictures", "none")
    assert [row["algorithm"] for row in site.rows()] == ["dfs"]
    assert all(file == wide[name] for name, file in site.snapshot().items() if FOLDER in name)
    site.run(PUZZLE, "--algorithms", "bfs", "--max-nodes", 10)
    assert site.rows()[0]["status"] == "limit" and timings(site)["astar-manhattan"] == first["astar-manhattan"]
    assert "up to date" not in site.run(PUZZLE, "--algorithms", "astar", "--force")


def test_missing_files_are_drawn_again_the_same(site):
    site.run(BATCH, *FEW)
    before = site.snapshot()
    for file in [*site.reports(), site.out / "index.html", *site.out.glob("*/bfs.*")]:
        file.unlink()
    site.run(BATCH, *FEW)
    assert {name: file[1] for name, file in site.snapshot().items()} == {name: file[1] for name, file in before.items()}


def test_a_changed_template_redraws_and_changed_solvers_solve_again(tmp_path):
    for part in ("solvers", "templates"):
        shutil.copytree(PROJECT / part, tmp_path / "copy" / part)
    site = Site(tmp_path, shutil.copy(PROJECT / "generate.py", tmp_path / "copy"))
    options, cache = ("--algorithms", "ida", "--pictures", "none"), {"PATHFOLIO_CACHE": str(tmp_path / "cache")}
    site.run(PUZZLE, *options, env=cache)
    first = site.results(FOLDER)
    template, source = (
        tmp_path / "copy/templates/problem/problem.html",
        tmp_path / "copy/solvers/kinds/puzzle/heuristics.py",
    )
    template.write_text(template.read_text("utf-8").replace("algorithms compared", "race"), "utf-8")
    site.run(PUZZLE, *options, env=cache)
    assert "The race" in site.page(f"{FOLDER}/index.html") and site.results(FOLDER) == first
    # This helper is compiled into a kernel in another file, where Numba's own cache would miss the change.
    source.write_text(source.read_text("utf-8").replace("self.measure.most_per_tile)", "1)"), "utf-8")
    site.run(PUZZLE, *options, env=cache)
    assert site.results(FOLDER)["runs"][0]["generated"] > first["runs"][0]["generated"]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("results.json", lambda text: text[:200]),
        ("results.json", lambda text: text.replace('"cost": 21', '"cost": 20')),
        ("results.json", lambda text: "[]"),
        ("pathfolio.json", lambda text: text[:50]),
        ("index.html", lambda text: text[:500]),
    ],
)
def test_damage_is_mended(site, name, damage):
    site.run(PUZZLE, *FEW, "--pictures", "none")
    site.write(f"out/{FOLDER}/{name}", damage(site.page(f"{FOLDER}/{name}")))
    site.run(PUZZLE, *FEW, "--pictures", "none")
    assert [run["cost"] for run in site.results(FOLDER)["runs"]] == [21, 21] and "</html>" in site.page(
        f"{FOLDER}/index.html"
    )


def test_a_newer_format_is_refused_by_name_and_kept(site):
    site.run(PUZZLE, *FEW, "--pictures", "none")
    newer = json.dumps({**site.results(FOLDER), "format": 2})
    site.write(f"out/{FOLDER}/results.json", newer)
    assert "results.json is in format 2" in site.run(f"{PUZZLE}\n1230", *FEW, "--force", status=2)
    site.run("1230", *FEW, "--prune")
    assert site.page(f"{FOLDER}/results.json") == newer


def test_earlier_folders_stay_until_pruned_and_the_users_files_stay_for_good(site):
    site.run(f"{PUZZLE}\n1203", *FEW)
    theirs = [
        site.write(f"out/{name}", "mine")
        for name in ("CNAME", "assets/my.css", "notes/index.html", f"{FOLDER}/notes.txt")
    ]
    shutil.copytree(site.out / FOLDER, site.out / "my-copy")
    site.run("1230", *FEW)
    assert (site.out / FOLDER / "index.html").exists() and FOLDER not in site.page()
    assert "Pruned 2" in site.run("1230", *FEW, "--prune")
    assert [file.name for file in (site.out / FOLDER).iterdir()] == ["notes.txt"] and not (
        site.out / "12031230"
    ).exists()
    assert all(file.read_text() == "mine" for file in theirs) and (site.out / "my-copy" / "index.html").exists()


@pytest.mark.parametrize(
    "name",
    ["index.html", f"{FOLDER}/index.html", "results.csv", "pathfolio.json", "assets/style.css", f"{FOLDER}/bfs.gif"],
)
def test_a_users_file_in_our_place_is_never_overwritten(site, name):
    file = site.write(f"out/{name}", "mine")
    assert "is not Pathfolio's" in site.run(PUZZLE, *FEW, "--force", status=2) and file.read_text() == "mine"


def test_a_users_page_that_replaced_ours_is_theirs(site):
    site.run(PUZZLE, *FEW, "--pictures", "none")
    file = site.write("out/index.html", "<!doctype html><h1>Mine</h1>")
    assert "is not Pathfolio's" in site.run(PUZZLE, status=2) and "Mine" in file.read_text()


def test_an_edited_csv_is_set_aside(site):
    site.run(PUZZLE, *FEW, "--pictures", "none")
    edited = site.write("out/results.csv", site.page("results.csv") + "my notes").read_text()
    site.run(PUZZLE, *FEW, "--pictures", "none")
    assert [file.read_text() for file in site.out.glob("results-edited-*.csv")] == [edited] and len(site.rows()) == 2


def test_checks_do_not_depend_on_what_the_folder_held(site):
    site.run(f"{PUZZLE} expect=21", *FEW, "--pictures", "none")
    assert "not proven" in site.run(f"{PUZZLE} expect=21", "--algorithms", "dfs", "--pictures", "none", status=1)
    assert site.rows()[0]["optimal"] == "" and "not proven, as" in site.page(f"{FOLDER}/index.html")


def test_a_hunt_refused_while_playing_leaves_the_site_as_it_was(site):
    site.run(PUZZLE, *FEW, "--pictures", "none")
    before = site.snapshot()
    assert "no legal start" in site.run("hunt distance=47 games=200", status=2) and site.snapshot() == before


def test_no_name_leads_outside_the_output_folder(site):
    site.run('maze random size=5x5 name="../../up\\x"', *FEW, "--pictures", "none")
    (folder,) = (page.parent for page in site.reports())
    outside, manifest = site.write("victim", ""), json.loads((folder / "pathfolio.json").read_text())
    manifest["files"] |= {"../../victim": ["00000000"], str(outside): ["00000000"]}
    (folder / "pathfolio.json").write_text(json.dumps(manifest))
    site.run("1230", *FEW, "--prune", "--pictures", "none")
    assert folder.name.startswith("up-x-") and not folder.exists() and outside.exists()
