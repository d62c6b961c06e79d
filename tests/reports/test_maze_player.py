import pytest

from solvers.kinds.maze.solve import MazeSolver
from solvers.search.settings import Settings
from tests.reports.sample import at_one_address, folder
from tests.support import problem_of

expect = pytest.importorskip("playwright.sync_api").expect
SMALL = "maze random size=15x15 seed=2 generator=prim loops=0.3"


def panel_of(page, title):
    return page.locator("#panels figure", has=page.get_by_text(title, exact=True))


def place_of(panel, row, column, side=15):
    box = panel.locator("canvas").bounding_box()
    scale = min(box["width"], box["height"]) / (side * 31 / 30)
    return {
        "x": box["width"] / 2 + (column + 0.5 - side / 2) * scale,
        "y": box["height"] / 2 + (row + 0.5 - side / 2) * scale,
    }


def test_the_readout_is_that_of_the_moment(visit, sample):
    page = visit(f"{folder(sample, 'small-maze')}/index.html?step=16")
    astar = panel_of(page, "A* (Manhattan)")
    expect(astar.locator(".note")).to_have_text("16 expanded")
    for cell, about, reading in (
        ((0, 0), "Cell 0,0 is a wall.", ""),
        ((13, 13), "Cell 13,13 costs 1 to enter.", "not reached yet"),
        ((8, 3), "Cell 8,3 costs 1 to enter.", "on the frontier; g 11, h 15, f 26"),
    ):
        astar.locator("canvas").hover(position=place_of(astar, *cell))
        expect(page.locator("#pointed")).to_have_text(about)
        expect(astar.locator(".reading")).to_have_text(reading)
    page.keyboard.press("End")
    expect(astar.locator(".reading")).to_contain_text("g 9, h 15, f 24")
    astar.locator("canvas").hover(position=place_of(astar, 12, 13))
    expect(panel_of(page, "Bidirectional BFS").locator(".reading")).to_contain_text("g 1 from the goal")


@pytest.mark.parametrize("name", ["dfs", "greedy-manhattan", "astar-manhattan"])
@at_one_address
def test_every_waiting_cell_shows_the_g_of_the_trace(visit, sample, name):
    solver = MazeSolver(problem_of(SMALL), Settings(trace=999))
    trace = solver.record(solver.run(name))["trace"]
    waiting = [(now, trace["nodes"][node]) for now, step in enumerate(trace["steps"], 1) for node in step["frontier"]]
    said = visit(f"{folder(sample, 'small-maze')}/index.html").evaluate(
        """async ([name, questions]) => {
            const replay = await Pathfolio.Replay.of(Pathfolio.data.maze.runs.find((run) => run.name === name));
            return questions.map((question) => replay.describe(...question));
        }""",
        [name, [(15 * node["state"][0] + node["state"][1], now) for now, node in waiting]],
    )
    assert said == ["on the frontier; g {g:g}, h {h:g}, f {f:g}".format(**node) for _, node in waiting]


@at_one_address
def test_a_cell_tells_its_own_cost(visit, sample):
    page = visit(f"{folder(sample, 'terrain')}/index.html")
    page.locator("#panels canvas").hover()
    row, column = map(int, page.inner_text("#pointed").split()[1].split(","))
    cost = problem_of("maze random size=20x30 generator=terrain").terrain.costs[row, column]
    expect(page.locator("#pointed")).to_contain_text(f"costs {cost:g} to enter")


@at_one_address
def test_a_large_maze_shows_its_true_cells_when_zoomed(visit, sample):
    page, is_open = (
        visit(f"{folder(sample, 'dfs-601')}/index.html?step=0"),
        problem_of("maze random size=601x601").terrain.open,
    )
    expect(page.locator("#panels .note")).to_have_text("0 expanded")
    for _ in range(8):
        page.click("[data-zoom=in]")
    canvas, seen = page.locator("#panels canvas"), set()
    for x in range(100, 400, 37):
        canvas.hover(position={"x": x, "y": x})
        row, column = map(int, page.inner_text("#pointed").split()[1].split(","))
        page.mouse.move(0, 0)
        red = canvas.evaluate("(canvas, x) => canvas.getContext('2d').getImageData(x, x, 1, 1).data[0]", x)
        seen.add((bool(is_open[row, column]), red > 128))
    assert seen == {(True, True), (False, False)}


def test_the_chosen_searches_fit_one_screen_and_stay_chosen(visit, sample):
    page = visit(f"{folder(sample, 'small-maze')}/index.html", viewport={"width": 1280, "height": 800})
    for dropped, left in (((), 7), (("DFS", "Dijkstra", "BFS"), 4)):
        for title in dropped:
            page.get_by_role("checkbox", name=title, exact=True).uncheck()
        page.reload()
        expect(page.locator("#panels figure:visible")).to_have_count(left)
        top, panels = page.locator(".transport").bounding_box(), page.locator("#panels").bounding_box()
        assert panels["y"] + panels["height"] - top["y"] <= 800


@at_one_address
def test_a_finger_that_scrolls_across_a_panel_changes_nothing(visit, sample):
    page = visit(f"{folder(sample, 'small-maze')}/index.html", has_touch=True, viewport={"width": 390, "height": 700})
    panel = panel_of(page, "BFS")
    canvas = panel.locator("canvas")
    canvas.scroll_into_view_if_needed()
    box, picture, session = (
        canvas.bounding_box(),
        canvas.evaluate("c => c.toDataURL()"),
        page.context.new_cdp_session(page),
    )
    for kind, far in (("touchStart", 0), ("touchMove", 20), ("touchMove", 50), ("touchEnd", None)):
        points = [] if far is None else [{"x": box["x"] + 30 + far, "y": box["y"] + 90 - far / 2}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert canvas.evaluate("c => c.toDataURL()") == picture
    canvas.tap(position=place_of(panel, 1, 1))
    expect(panel.locator(".reading")).to_contain_text("expansion 1; g 0")
    expect(panel.locator(".note")).to_contain_text("cost 24")
