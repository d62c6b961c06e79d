"""Pages that fit the screen, and keep what the reader did."""

import itertools

import numpy as np
import pytest

import solvers
from solvers.kinds.graph.pages.layout import crossings
from solvers.kinds.graph.pages.scene import scene_of
from solvers.reports import fonts, palette
from tests.reports.sample import HARD, PUZZLE, at_one_address, folder, pages_of
from tests.support import PROJECT, problem_of

PHONE = {"viewport": {"width": 390, "height": 700}}
IS_CUT_OFF = "(one) => one.scrollWidth > one.clientWidth"


@at_one_address
@pytest.mark.parametrize("width", [390, 1280])
def test_the_comparison_shows_a_few_whole_columns_and_the_rest_on_request(visit, width):
    page = visit("index.html", viewport={"width": width, "height": 800})
    assert not any(table.evaluate(IS_CUT_OFF) for table in page.locator(".standings").all())
    assert not page.locator(".all-figures").first.is_visible()
    page.get_by_text("All the figures").first.click()
    assert page.locator(".all-figures").first.locator("tbody tr").first.locator("> *").count() == 12


def test_a_class_fits_a_phone_and_its_columns_have_names(browser, site):
    site.write("a.csv", "who,problem,moves\n" + "".join(f"Ann Lee,Board {n},U\n" for n in range(9)))
    lines = "".join(f"puzzle random seed={n} moves=3 name='Board {n}'\n" for n in range(9))
    site.run(lines, "--answers", "a.csv", "--handout", "--pictures", "none", "--algorithms", "astar", status=1)
    page = browser.new_page(**PHONE)
    for name in ("index.html", "class.html"):
        page.goto((site.out / name).as_uri())
        assert not page.locator("html").evaluate(IS_CUT_OFF)
    assert page.locator(".marks thead .cell").first.inner_text() == "1. Board 0"
    page.locator(".marks").evaluate("(table) => (table.scrollLeft = 200)")
    corner, name = (page.locator(f".marks {part} th").first.bounding_box() for part in ("thead", "tbody"))
    assert corner["x"] == name["x"]
    page.close()


@at_one_address
def test_a_puzzles_two_orders_are_boards(visit):
    page = visit(f"{PUZZLE}/index.html")
    page.locator("#orders select").last.select_option("astar-manhattan")
    assert page.locator("#orders dt:visible").all_inner_texts() == ["BFS", "A* (Manhattan)"]
    assert page.locator("#orders dd:visible").last.locator(".board").first.text_content() == "28316475"
    assert page.locator("#orders .parts .board").count() == 2


@at_one_address
def test_a_graph_starts_with_two_panels_that_zoom(visit, sample):
    page = visit(f"{folder(sample, 'roads')}/index.html")
    assert page.locator("#panels figcaption:visible").all_inner_texts() == ["Dijkstra", "A* (given h)"]
    node = page.locator("#panels figure:visible .spot").last
    before = node.bounding_box()["width"]
    page.get_by_text("Zoom in").click()
    assert node.bounding_box()["width"] == pytest.approx(1.6 * before, rel=0.05)


@at_one_address
def test_a_printed_page_has_no_first_frames(visit, sample):
    page = visit(f"{folder(sample, 'roads')}/index.html")
    assert page.get_by_text("Each search as a GIF").is_visible()
    assert not any("as a GIF" in sheet.extract_text() for sheet in pages_of(page))


def test_the_sample_graph_has_no_crossing_and_no_label_covers_another():
    (line,) = (line for line in (PROJECT / "input.txt").read_text("utf-8").splitlines() if "School" in line)
    scene = scene_of(problem_of(line))
    tails, heads = np.array([[complex(*scene.spots[end].at) for end in link[:2]] for link in scene.links]).T / 500
    assert not crossings(tails[:, None], heads[:, None], tails, heads).any()
    for drawn in (scene, *(scene_of(problem_of(f"graph random size=14 seed={seed}")) for seed in range(8))):
        boxes = [(*spot.at, spot.half_width, 17) for spot in drawn.spots]
        boxes += [(*spot.estimate_at, 3.7 * len(spot.estimate), 6) for spot in drawn.spots]
        boxes += [(*link.cost_at, 4 * len(link.cost), 6) for link in drawn.links]
        for one, other in itertools.combinations(boxes, 2):
            assert any(abs(one[axis] - other[axis]) >= one[axis + 2] + other[axis + 2] for axis in (0, 1))


def test_an_audit_names_each_of_a_few_bad_edges(site):
    site.run("graph S -> A 1; A -> B 1; B -> G 9; start S; goal G; h S 9; h A 5; h B 1", "--algorithms", "astar")
    (page,) = site.out.glob("*/audit.html")
    assert "It also fails on S → A." in " ".join(page.read_text("utf-8").split())


@at_one_address
def test_tiles_slid_by_hand_outlast_a_reload_back_and_play(visit):
    page = visit(f"{PUZZLE}/index.html")
    board = lambda: page.locator("#tray").get_attribute("aria-label")  # noqa: E731
    page.click("[data-move=L]")
    after_one = board()
    page.click("[data-move=U]")
    after_two = board()
    page.reload()
    assert board() == after_two
    page.click("[data-act=back]")
    assert board() == after_one
    page.click("[data-act=forward]")
    page.click("#resume")
    assert board() == after_one
    page.focus("[data-move=R]")
    page.keyboard.press("Space")
    assert "went nearer to the goal" in page.inner_text("#by-hand")
    for move in "UULDR":
        page.click(f"[data-move={move}]")
    assert "in 7 in all. The shortest path takes 5." in page.inner_text("#by-hand")


@at_one_address
def test_a_tree_opens_at_its_first_expansion_and_the_goals_side_stands_apart(visit):
    page = visit(f"{HARD}/iddfs.html")
    first, surface = (page.locator(one).first.bounding_box() for one in (".tree .node", ".tree"))
    assert abs(first["x"] - surface["x"] - surface["width"] / 2) < 60
    page = visit(f"{PUZZLE}/bidirectional-bfs.html")
    path = [node.get_attribute("aria-label").partition(",")[0] for node in page.locator(".node.on-path").all()]
    assert len(path) == 7 and path.count("1 2 3 8 0 4 7 6 5") == 1  # the state where they meet is on both sides


@at_one_address
def test_the_arrows_still_step_after_a_click_on_a_maze(visit, sample):
    page = visit(f"{folder(sample, 'small-maze')}/index.html?step=3")
    page.locator("#panels canvas").first.click()
    page.keyboard.press("ArrowRight")
    assert page.input_value("[data-act=scrub]") == "4"


@at_one_address
def test_on_a_phone_the_editor_is_one_screen_and_a_pinch_draws_nothing(visit):
    page = visit("editor.html", has_touch=True, **PHONE)
    boxes = [page.locator(f"#{name}").bounding_box() for name in ("run", "brush", "undo", "message", "grid")]
    assert max(box["y"] + box["height"] for box in boxes) < 700
    touch, before = page.context.new_cdp_session(page), page.inner_text("#message")
    fingers = [{"x": x, "y": boxes[-1]["y"] + 100, "id": x} for x in (150, 250)]
    for kind, points in (("touchStart", fingers[:1]), ("touchStart", fingers), ("touchEnd", [])):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert page.inner_text("#message") == before
    page.touchscreen.tap(150, boxes[-1]["y"] + 100)
    assert "set the goal" in page.inner_text("#message")


def test_a_large_maze_is_shown_close_up_and_a_moved_end_is_told(site):
    site.write("m.txt", "\n".join(["S.#" + "." * 96 + "E", "###" + "." * 97]))
    site.run("maze m.txt", "--algorithms", "bfs", "--out", "before")
    (page,) = (site.folder / "before").glob("*/index.html")
    assert "<figcaption>The wall at 0,2</figcaption>" in page.read_text("utf-8")
    site.write("m.txt", "\n".join([".S#" + "." * 96 + "E", "###" + "." * 97]))
    site.run("maze m.txt", "--algorithms", "bfs", "--baseline", "before")
    assert "The start moved from 0,0 to 0,1." in site.page("changes.html")


def test_a_picture_takes_a_font_that_has_its_letters(monkeypatch):
    other = fonts.font_file("", "STIXGeneral")
    monkeypatch.setattr(fonts, "_installed", lambda: [fonts.font_file("", "cmr10"), other])
    rare = chr(max(fonts._letters_of(other) - fonts._letters_of(fonts.font_file(""))))
    assert fonts.font_file(f"a {rare}") == other and fonts.font_file("Zürich") == fonts.font_file("Oslo")


def test_the_values_of_a_sweep_have_colours_of_their_own():
    names = list(solvers.compare(solvers.make_puzzle("123456708"), "weighted-astar@1.1/1.2/1.3")["algorithm"])
    with palette.colours_among(names):
        colours = [np.frombuffer(bytes.fromhex(palette.colour_of(name)[1:]), np.uint8) for name in names]
    assert all(np.abs(one.astype(int) - other).sum() > 60 for one, other in itertools.combinations(colours, 2))
