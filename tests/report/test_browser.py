import json

import numpy as np
import pytest
from PIL import Image

import solvers
from solvers.maze.replay import NEVER, Replay
from solvers.maze.solve import MazeSolver
from solvers.search.problem import plan
from solvers.search.rules import PRESETS
from solvers.search.settings import Settings
from tests.report.sample import NAME, PUZZLE, folder
from tests.support import problem_of

expect = pytest.importorskip("playwright.sync_api").expect


def test_every_page_loads_cleanly_and_fits_a_phone(visit, sample, address):
    page = visit("index.html", viewport={"width": 375, "height": 700})
    for file in sorted(sample.out.rglob("*.html")):
        page.goto(f"{address}/{file.relative_to(sample.out).as_posix()}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, file


def test_the_puzzle_player(visit):
    page = visit(f"{PUZZLE}/index.html")
    tray, row = page.locator("#tray"), page.locator("#steps [aria-current] td")
    page.keyboard.press("ArrowRight")
    expect(tray).to_have_attribute("aria-label", "2 8 3 1 0 4 7 6 5")
    expect(row).to_have_text(["1", "U", "6", "1", "4", "5"])
    page.click("[data-act=back]")
    expect(tray).to_have_attribute("aria-label", "2 8 3 1 6 4 7 0 5")
    page.select_option("[data-act=speed]", "16")
    page.click("[data-act=play]")
    expect(tray).to_have_attribute("aria-label", "1 2 3 8 0 4 7 6 5")
    page.locator("[data-act=scrub]").fill("2")
    expect(row.first).to_have_text("2")
    page.click("[data-act=restart]")
    expect(row.first).to_have_text("0")


def test_the_maze_player(visit, sample):
    page = visit(f"{folder(sample, 'script')}/index.html")
    expect(page.locator("h1")).to_have_text(NAME)
    astar = page.locator("#panels figure", has=page.get_by_text("A* (Manhattan)", exact=True))
    canvas, note = astar.locator("canvas"), astar.locator(".note")
    expect(note).to_contain_text("cost 6")
    picture = canvas.evaluate("canvas => canvas.toDataURL()")
    page.click("[data-act=restart]")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#panels .note")).to_have_text(["1 expanded"] * 7)
    assert canvas.evaluate("canvas => canvas.toDataURL()") != picture
    box = canvas.bounding_box()
    canvas.hover(position={"x": box["width"] * 0.3, "y": box["height"] * 0.17})
    expect(page.locator("#panels .note").first).to_have_text("0,1: expansion 2; g 1, h 0, f 1")
    expect(note).to_contain_text("g 1, h 5, f 6")
    for _ in range(3):
        page.click("[data-zoom=in]")
    canvas.hover(position={"x": box["width"] * 0.3, "y": box["height"] * 0.17})
    expect(note).to_contain_text("1,2: ")


def test_the_tree(visit):
    page = visit(f"{PUZZLE}/astar-manhattan.html")
    expect(page.locator(".node.on-path")).to_have_count(6)
    expect(page.locator(".node .order")).to_have_count(6)
    first = page.locator(".node").first
    width = first.bounding_box()["width"]
    first.click()
    assert first.bounding_box()["width"] > 1.3 * width
    before = first.bounding_box()
    page.mouse.move(before["x"] - 100, before["y"])
    page.mouse.down()
    page.mouse.move(before["x"] - 40, before["y"], steps=3)
    page.mouse.up()
    assert first.bounding_box()["x"] == pytest.approx(before["x"] + 60, abs=1)
    page.click("[data-zoom=fit]")
    frame = page.locator("svg.tree").bounding_box()
    assert all(0 <= node.bounding_box()["y"] - frame["y"] < frame["height"] for node in page.locator(".node").all())


def test_the_index_sorts_and_filters(visit):
    page = visit("index.html")
    titles = page.locator("#problems .title")
    expect(titles).to_have_count(13)
    page.fill("#filter", "maze unsolvable")
    expect(titles).to_have_text(["shut"])
    page.fill("#filter", "onerror")
    expect(titles).to_have_text([NAME])
    page.fill("#filter", "puzzle solved")
    for first in ("1 2 / 0 3", "12×12"):
        page.get_by_role("button", name="Cost").click()
        expect(titles.first).to_contain_text(first)
    titles.last.locator("a").click()
    page.get_by_text("Next →").click()
    expect(page.locator("h1")).to_have_text("1 0 / 2 3")


def test_the_index_keeps_one_page_of_twenty_thousand_rows_in_the_document(visit):
    page = visit("editor.html")
    rows = [[number, "", f"level {number}", "maze", "9×9", "solved", number % 97, "", 0] for number in range(20_000)]
    page.add_init_script(
        f"Object.defineProperty(Object.prototype, 'problems', {{get: () => {json.dumps(rows)}, set() {{}}}})"
    )
    page.get_by_text("All problems").click()
    expect(page.locator("#count")).to_have_text("1 to 100 of 20,000")
    page.click("#later")
    expect(page.locator("#problems .title").first).to_have_text("level 100")
    page.fill("#filter", "19999")
    expect(page.locator("#problems .title")).to_have_text(["level 19999"])


def test_the_hunt_player(visit, sample):
    page = visit(f"{folder(sample, 'hunt-')}/index.html")
    page.click("[data-act=forward]")
    expect(page.locator("#steps [aria-current] td").first).to_have_text("1")
    game = page.input_value("#game")
    page.keyboard.press("r")
    assert page.input_value("#game") != game
    page.keyboard.press("q")
    expect(page.locator("#player")).to_be_hidden()


def test_without_scripts_and_without_motion(visit):
    page = visit(f"{PUZZLE}/index.html", java_script_enabled=False)
    expect(page.locator("#player")).to_be_hidden()
    for selector in ("table:visible", "img[src='nodes.svg']", "img[src='bfs.gif']"):
        expect(page.locator(selector).first).to_be_visible()
    still = visit(f"{PUZZLE}/bfs.html", reduced_motion="reduce").locator("picture img")
    expect(still).to_have_js_property("naturalWidth", 218)
    assert still.evaluate("image => image.currentSrc").endswith(".png")


def saved(page, button, folder):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def test_the_editor_draws_runs_and_saves_what_the_command_reads(visit, tmp_path):
    page = visit("editor.html", has_touch=True)
    for name, length in (("#rows", "4"), ("#columns", "6")):
        page.fill(name, length)
        page.locator(name).blur()
    box = page.locator("#grid").bounding_box()

    def at(row, column):
        return box["x"] + (column + 0.5) * box["width"] / 6, box["y"] + (row + 0.5) * box["height"] / 4

    page.mouse.click(*at(0, 0))
    page.touchscreen.tap(*at(0, 5))
    page.mouse.move(*at(0, 2))
    page.mouse.down()
    page.mouse.move(*at(3, 2))
    page.mouse.up()
    page.click("#run")
    expect(page.locator("#message")).to_have_text("There is no path.")
    page.mouse.click(*at(2, 2), button="right")
    page.click("#run")
    expect(page.locator("#message")).to_have_text("Found a path of 9 moves.")
    (maze,) = solvers.read(saved(page, "#save-csv", tmp_path))
    assert maze.terrain == problem_of("S.#..E\n..#...\n......\n..#...").terrain
    expect(page.locator("#result dd").first).to_have_text(str(solvers.solve(maze).expanded))
    picture = saved(page, "#save-picture", tmp_path)
    assert Image.open(picture).size == (1200, 800) and solvers.read(picture) == [maze]
    page.click("#random")
    assert solvers.solve(solvers.read(saved(page, "#save-csv", tmp_path))[0]).status == "solved"
    page.set_input_files("#load", {"name": "a.csv", "mimeType": "text/csv", "buffer": "2;0\r\n1;3".encode("utf-16")})
    expect(page.locator("#rows")).to_have_value("2")
    page.click("#run")
    expect(page.locator("#message")).to_have_text("Found a path of 2 moves.")


def test_a_maze_opens_in_the_editor(visit, sample, tmp_path):
    page = visit(f"{folder(sample, 'script')}/index.html")
    page.get_by_text("Open this maze in the editor").click()
    expect(page.locator("#columns")).to_have_value("5")
    assert saved(page, "#save-csv", tmp_path).read_text().replace(",", "") == (sample.folder / "rooms.txt").read_text()


def test_a_graphs_player_colours_each_search_and_two_orders_are_compared(visit, sample):
    page = visit(f"{folder(sample, 'roads')}/index.html")

    def colours(panel):
        return (
            page.locator("#panels figure").nth(panel).locator(".spot").evaluate_all("s => s.map(n => n.dataset.state)")
        )

    for _ in range(2):
        page.click("[data-act=forward]")
    assert colours(0) == ["path", "path", "frontier", "frontier"]
    page.locator("#player").press("End")
    assert colours(2) == ["path", "visited", "path", "path"]
    assert page.locator("#panels figure").nth(2).locator(".link[data-state=path]").count() == 2
    page.locator("#orders select").nth(1).select_option(label="Dijkstra")
    assert page.inner_text("#parting") == f"They part at expansion 2: BFS takes A, and Dijkstra takes {NAME}."
    assert page.locator(".parts").all_inner_texts() == ["A", NAME]
    assert visit(f"{folder(sample, 'roads')}/astar-given.html").locator(".tree .node.on-path").count() == 3


@pytest.mark.parametrize("preset", ["usual", *PRESETS])
def test_the_editors_search_expands_in_the_order_of_the_python(visit, preset):
    page = visit("editor.html")
    page.select_option("#rules", label=preset)
    rules = json.loads(page.input_value("#rules"))
    for seed in range(12):
        maze = problem_of(f"maze random size=11x14 generator=scatter density=0.3 seed={seed} start=5,3 goal=2,12")
        maze = maze.under({"rules": preset} if preset in PRESETS else {})
        drawn = {"rows": 11, "columns": 14, "walls": (~maze.terrain.open).ravel().tolist(), "start": 73, "goal": 40}
        solver = MazeSolver(maze, Settings())
        for run in map(solver.run, plan(maze, None)):
            if (name := run.entry.search.name) in ("bidirectional-bfs", "weighted-astar"):
                continue
            times = Replay.unpacked(maze.terrain, solver.record(run)["replay"]).expanded.ravel()
            theirs = page.evaluate("(given) => Pathfolio.search(...given)", [drawn, name, rules])
            assert theirs["order"] == np.argsort(times)[: (times != NEVER).sum()].tolist()
            assert [theirs[count] for count in ("counted", "generated", "peak")] == [
                run.expanded,
                run.generated,
                run.peak_frontier,
            ]
