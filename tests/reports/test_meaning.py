"""Pages mean what they show, and can be read."""

import dataclasses
import random
import re
from xml.etree import ElementTree

import pytest

from solvers.kinds.level.pages.locks import locks_of
from solvers.kinds.level.pages.sprites import legend_of
from solvers.reports.charts.chart import Axis
from tests.reports.sample import PUZZLE, at_one_address, folder
from tests.support import PROJECT, Site, problem_of, wait_until

expect = pytest.importorskip("playwright.sync_api").expect

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
PROBLEMS = """
import math

class Twice:
    start = 0
    def is_goal(self, state): return state == 2
    def successors(self, state):
        return [("walk", state + 1, 5), ("r\\aun", state + 1, 1), ("fall", -1, 1)] if state >= 0 else []
    def heuristic(self, state): return math.inf if state < 0 else 2 - state

class Wordy:
    start = 0
    def is_goal(self, state): return state == 2
    def successors(self, state): return [("on", state + 1, 1)]
    def heuristic(self, state): return 2 - state
    def label(self, state): return f"Robot(battery=100,carrying=None,door_is_open=False,x={state})"

class Pile:
    start = ()
    def is_goal(self, state): return state == ("granite", "grass")
    def successors(self, state): return [(one, (*state, one), 1) for one in ("granite", "grass") if len(state) < 2]
    def draw(self, state): return [[one] for one in state]

class Tall(Wordy):
    def draw(self, state): return ["x" * (state + 1)] * 50
"""
BATCH = """
graph random size=40 seed=3 name=forty algorithms=astar,dijkstra,iddfs
graph start S; goal A; goal G; S -- A 1; A -- G 2 visit=all name=tour algorithms=astar
maze wide.txt keys=a:A name=wide algorithms=astar
maze random size=9x9 generator=terrain name=rough algorithms=astar
puzzle random size=5x5 seed=2 name=unproven algorithms=constructive
"""
SLOW = """
import os, time

class Quick:
    start = 0
    def is_goal(self, state): return state == 1
    def successors(self, state): return [("on", 1, 1)]

class Slow(Quick):
    def successors(self, state):
        while not os.path.exists("go"):
            time.sleep(0.01)
        return [("on", 1, 2)]
"""
SMALLEST_NAME = """names => Math.min(...names.filter((name) => name.getClientRects().length)
  .map((name) => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a))"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("meaning"))
    site.write("mine.py", PROBLEMS)
    site.write("wide.txt", "\n".join(["Sa" + "." * 148, *["." * 150] * 148, "." * 148 + "AE"]))
    classes = [f"mine.py:{name}" for name in ("Twice", "Wordy", "Pile", "Tall")]
    classes.append(f"{PROJECT}/inputs/problems/missionaries.py:Missionaries")
    site.run(BATCH, *(word for name in classes for word in ("--problem", name)))
    return site


@pytest.fixture
def look(browser, made):
    faults, pages = [], []

    def look(pattern, viewport=DESKTOP):
        pages.append(browser.new_page(viewport=viewport))
        pages[-1].on("pageerror", lambda error: faults.append(error))
        pages[-1].goto(next(made.out.glob(pattern)).as_uri())
        return pages[-1]

    yield look
    for page in pages:
        page.close()
    assert not faults


def lies_within(inner, outer):
    inner, outer = inner.bounding_box(), outer.bounding_box()
    return all(
        outer[start] - 1 <= inner[start] and inner[start] + inner[length] <= outer[start] + outer[length] + 1
        for start, length in (("x", "width"), ("y", "height"))
    )


@at_one_address
@pytest.mark.parametrize("button", ["restart", "play"])
def test_an_abandoned_board_does_not_come_back(visit, button):
    page = visit(f"{PUZZLE}/index.html")
    for tile in (6, 4):
        page.get_by_role("button", name=str(tile), exact=True).click()
    page.wait_for_url(re.compile("hand="))
    abandoned = page.locator("#tray").get_attribute("aria-label")
    page.click(f"[data-act={button}]")
    page.wait_for_url(lambda url: "hand=" not in url)
    page.reload()
    expect(page.locator("#tray")).not_to_have_attribute("aria-label", abandoned)


def test_a_tree_marks_the_action_that_was_taken(look):
    page = look("twice-*/astar-given.html")
    every, on_path = (
        page.locator(selector).evaluate_all("all => all.map((one) => one.ariaLabel)")
        for selector in ("#tree .node", "#tree .node.on-path")
    )
    assert on_path == ["0, g 0 · h 2", "1, g 1 · h 1", "2, g 2"] and len(every) == 7


def test_an_infinite_h_and_a_control_character_are_drawn(made):
    figures = {file.name: ElementTree.parse(file).getroot() for file in made.out.glob("twice-*/*.svg")}
    assert "h=∞" in list(figures["problem.svg"].itertext())
    assert "r?un" in list(figures["astar-given-tree.svg"].itertext())


def test_long_names_are_numbered_and_leave_room_for_g_h_and_f(look):
    page = look("wordy-*/astar-given.html", PHONE)
    expect(page.locator("#tree .name")).to_have_text(["#1", "#2", "#3"])
    expect(page.locator("#tree .numbered li").last).to_have_text(re.compile(r"#3 Robot\(.*x=2\)"))
    for table in page.locator(".scroll").all():
        assert lies_within(table.get_by_role("columnheader", name="f", exact=True), table)
    player = look("wordy-*/index.html", PHONE).locator("#solution .scroll")
    assert lies_within(player.get_by_role("columnheader", name="g", exact=True), player)


def test_a_drawing_may_begin_empty_and_keeps_its_symbols_apart(look):
    page = look("pile-*/index.html")
    page.locator("#solution").press("End")
    expect(page.locator(".stage-state span")).to_have_text(["gr", "g2"])
    expect(page.locator(".key .own")).to_have_text(["gr: granite", "g2: grass"])
    expect(look("pile-*/bfs.html").locator("#tree .node.on-path").last).to_contain_text("grg2")
    expect(page.get_by_text("The drawing is cut")).to_have_count(0)
    expect(look("tall-*/index.html").get_by_text("The drawing is cut")).to_be_visible()


def test_a_tours_path_begins_at_its_start(look):
    expect(look("tour-*/astar*.html").locator(".moves")).to_have_text("S → A → G")


def test_a_maze_with_costs_opens_in_the_editor(look, made):
    page = look("rough-*/index.html")
    page.locator("main a[href*='editor.html']").click()
    page.click("#run")
    cost = next(row["cost"] for row in made.rows() if row["name"] == "rough")
    expect(page.locator("#result dd").first).to_have_text(cost)


def test_the_missionaries_goal_is_in_sight(look):
    page = look("missionaries-*/index.html")
    assert lies_within(page.locator("#drawing .spot.goal"), page.locator("#drawing"))


def test_a_graphs_replay_can_be_read_on_a_phone_and_counts_what_it_shows(look, made):
    page = look("forty-*/index.html", PHONE)
    assert page.locator(".panels .spot text").evaluate_all(SMALLEST_NAME) >= 9
    scrub, with_iddfs = page.locator("[data-act=scrub]"), page.get_by_role("checkbox", name="IDDFS")
    with_iddfs.check()
    longest = int(scrub.get_attribute("max"))
    with_iddfs.uncheck()
    assert int(scrub.get_attribute("max")) <= 40 < longest


def test_a_large_levels_player_opens_zoomed_and_follows_the_walk(look):
    page = look("wide-*/index.html")
    walker, stage = page.locator("#player .walker"), page.locator(".stage-level > svg")
    for key in ("Home", "End"):
        page.locator("#player").press(key)
        assert lies_within(walker, stage) and walker.bounding_box()["width"] > 10
    page.click("#player [data-zoom=fit]")
    assert lies_within(walker, stage) and walker.bounding_box()["width"] < 5


def test_the_index_tells_unproven_from_proven(look):
    page = look("index.html")
    expect(page.locator("#problems tr:has(.badge.unproven) .title")).to_have_text(["unproven"])
    expect(page.locator(".verdict")).to_contain_text("1 not proven optimal")


def test_feedback_shows_its_points_on_a_phone(browser, site):
    sample = PROJECT / "inputs/class"
    options = "--submissions", sample / "download", "--function", "search.py:astar", "--pictures", "none"
    site.run("", sample / "homework.txt", *options, "--algorithms", "none", status=1)
    page = browser.new_page(viewport=PHONE)
    page.goto(next(site.out.glob("feedback/*two*.html")).as_uri())
    table = page.get_by_role("region", name="Each problem")
    assert lies_within(table.get_by_role("columnheader", name="Points"), table)
    page.close()


def test_a_levels_goal_lies_over_its_path(sample):
    picture = sample.page(f"{folder(sample, 'cellar')}/solved.svg")
    assert picture.rindex("<polyline") < picture.index(">G<")


def level_of(tmp_path, row, keys):
    (tmp_path / "level.txt").write_text(f"S{row}E\n{'#' * (len(row) + 2)}\n")
    return problem_of(f"maze {tmp_path / 'level.txt'} keys={keys}")


def legend(level):
    return {name: (sprite.text, sprite.colour) for name, sprite in legend_of(level)}


def test_a_key_and_its_door_look_alike_and_like_no_other(tmp_path):
    keys, doors = "abcdfhijkl", random.Random(1).sample("ABCDFHIJKL", 10)
    pairs = list(zip(keys, doors))
    looks = legend(level_of(tmp_path, keys + "".join(doors), ",".join(map(":".join, pairs))))
    assert all(looks[f"key {key}"] == looks[f"door {door}"] for key, door in pairs)
    letters, colours = zip(*(looks[f"key {key}"] for key in keys))
    assert len(set(letters)) == len(set(colours)) == 10
    assert legend(level_of(tmp_path, "k" + dict(pairs)["k"], ":".join(pairs[8])))["key k"] == looks["key k"]


def test_each_door_shows_how_many_keys_it_needs(tmp_path):
    looks = legend(level_of(tmp_path, "aaabbAB", "3*a:A,2*b:B"))
    assert [looks[name][0] for name in ("door A, which needs 3 keys", "door B, which needs 2 keys")] == ["3a", "2b"]


def test_a_key_that_names_a_colour_has_it(tmp_path):
    contents = level_of(tmp_path, "abAB", "a:A,b:B").contents
    names = {"a": "Key.green", "A": "Door.green", "b": "Key.red", "B": "Door.red"}
    things = tuple(thing._replace(name=names[thing.name]) for thing in contents.things)
    green, red = (lock.colour for _, lock in sorted(locks_of(dataclasses.replace(contents, things=things)).items()))
    assert [max(range(3), key=bytes.fromhex(colour[1:]).__getitem__) for colour in (red, green)] == [0, 1]


@pytest.mark.parametrize("is_log", [False, True])
@pytest.mark.parametrize("values", [(1.2, 1.5), (1.1, 3), (2, 5), (20, 70), (1000, 1001), (2, 2.5), (3, 4000)])
def test_an_axis_has_distinct_ticks_near_its_values(values, is_log):
    axis = Axis("weight", log=is_log, from_zero=False)
    low, high = axis.span(axis.scaled(values))
    places, names = axis.ticks(low, high)
    assert len(set(names)) == len(names) >= 2 and all(low - 1e-9 <= place <= high + 1e-9 for place in places)
    assert all(min(abs(place - value) for place in places) <= (high - low) / 4 for value in axis.scaled(values))


def test_a_page_has_its_style_while_the_batch_goes_on(site):
    site.write("slow.py", SLOW)
    options = "--problem", "slow.py:Quick", "--problem", "slow.py:Slow", "--algorithms", "bfs", "--jobs", 2
    with site.start("", *options) as process:
        wait_until(site.reports)
        linked = re.findall(r'(?:href|src)="\.\./(assets/[^"?]+)', site.reports()[0].read_text("utf-8"))
        missing, is_running = [name for name in linked if not (site.out / name).exists()], process.poll() is None
        site.write("go", "")
        process.communicate(timeout=120)
    assert linked and not missing and is_running and process.returncode == 0
