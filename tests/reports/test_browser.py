import json
import shutil

import pytest

from tests.reports.sample import HARD, NAME, PUZZLE, at_one_address, folder, follow
from tests.support import PROJECT

expect = pytest.importorskip("playwright.sync_api").expect


def test_every_page_loads_cleanly_and_fits_a_phone(visit, sample, address):
    page = visit("index.html", viewport={"width": 375, "height": 700})
    for file in sorted(sample.out.rglob("*.html" if address.startswith("http") else "index.html")):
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
    expect(titles).to_have_count(17)
    page.fill("#filter", "maze unsolvable")
    expect(titles).to_have_text(["shut"])
    page.fill("#filter", "onerror")
    expect(titles).to_have_text([NAME])
    page.fill("#filter", "puzzle solved")
    for first in ("1 2 / 0 3", "12×12"):
        page.get_by_role("button", name="Cost").click()
        expect(titles.first).to_contain_text(first)
    follow(titles.last.locator("a"))
    follow(page.get_by_text("Next →"))
    expect(page.locator("h1")).to_have_text("1 0 / 2 3")


@at_one_address
def test_the_index_keeps_one_page_of_twenty_thousand_rows_in_the_document(visit):
    page = visit("editor.html")
    rows = [[number, "", f"level {number}", "maze", "9×9", "solved", number % 97, "", 0] for number in range(20_000)]
    page.add_init_script(
        f"Object.defineProperty(Object.prototype, 'problems', {{get: () => {json.dumps(rows)}, set() {{}}}})"
    )
    follow(page.get_by_text("All problems"))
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


@at_one_address
def test_a_board_in_the_tree_lets_other_keys_pass_and_a_solution_hangs_under_its_own_bound(visit):
    page = visit(f"{HARD}/ida-pdb.html")
    page.locator(".node[tabindex]").first.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".node[tabindex]").nth(1)).to_be_focused()
    label, root = (
        page.locator(part).bounding_box() for part in (".tree .label:text('bound 28')", ".node.on-path >> nth=0")
    )
    assert label["x"] + label["width"] / 2 == pytest.approx(root["x"] + root["width"] / 2, abs=8)
    expect(visit(f"{HARD}/iddfs.html").get_by_text("(unfinished)")).to_have_count(1)


@at_one_address
def test_tiles_slide_by_hand_and_each_move_is_judged(visit, sample):
    page = visit(f"{PUZZLE}/index.html")
    for tile, verdict in ((6, "1 kept to a shortest path. 4 to go"), (4, "2 left every shortest path. 5 to go")):
        page.get_by_role("button", name=str(tile), exact=True).click()
        expect(page.locator("#by-hand")).to_contain_text(verdict)
    page.click("[data-act=restart]")
    expect(page.locator("#tray")).to_have_attribute("aria-label", "2 8 3 1 6 4 7 0 5")
    page = visit(f"{folder(sample, '12x12')}/index.html")
    page.locator("#tray [role=button]").first.press("Enter")
    expect(page.locator("#by-hand")).to_contain_text("the report does not know")


def test_back_a_reload_and_a_link_restore_what_was_chosen(visit, sample, address):
    def state(page, *selectors):
        return [
            page.locator(selector).evaluate_all("all => all.map(e => e.value ?? e.textContent)")
            for selector in selectors
        ]

    def survives(page, *selectors):
        before = state(page, *selectors)
        follow(page.locator("main a[href$='.html'], main a[href$='.json']").first)
        page.go_back()
        assert state(page, *selectors) == before
        page.reload()
        assert state(page, *selectors) == before
        assert state(visit(page.url.removeprefix(address + "/")), *selectors) == before

    page = visit(f"{HARD}/index.html")
    page.select_option("#run", "greedy-manhattan")
    page.locator("[data-act=scrub]").fill("7")
    page.locator("#orders select").last.select_option("ida-pdb")
    survives(page, "#run", "#steps", "[data-act=scrub]", "#parting")
    page = visit(f"{folder(sample, 'hunt-')}/index.html")
    page.select_option("#game", index=1)
    page.click("[data-act=forward]")
    survives(page, "#game", "#steps")
    page = visit("index.html")
    page.fill("#filter", "maze")
    for _ in range(2):
        page.get_by_role("button", name="Cost").click()
    survives(page, "#filter", "#problems .title", "[aria-sort=descending]")


@at_one_address
def test_the_filter_matches_what_shows_and_small_numbers_keep_their_digits(visit, sample):
    page, name = visit("index.html"), folder(sample, "small-maze")
    for typed, count in ((name.split("-")[2][:6], 0), (name, 1)):
        page.fill("#filter", typed)
        expect(page.locator("#problems .title")).to_have_count(count)
    assert page.evaluate("[0.0004, 1.0002, 1234.5678912].map(Pathfolio.number)") == ["0.0004", "1.0002", "1,234.568"]


@at_one_address
def test_a_phone_shows_the_columns_that_matter(visit, sample):
    for path, heading in (
        ("index.html", "Cost"),
        (f"{HARD}/ida-pdb.html", "f"),
        (f"{folder(sample, 'hunt-')}/index.html", "Win rate"),
    ):
        cell = (
            visit(path, viewport={"width": 390, "height": 700})
            .get_by_role("columnheader", name=heading, exact=True)
            .first
        )
        box = cell.bounding_box()
        assert box["x"] + box["width"] <= 390 - 16, path


@at_one_address
def test_print_keeps_tables_on_the_paper_and_a_long_path_short(visit, sample):
    for path in (
        f"{HARD}/constructive.html",
        f"{HARD}/greedy-manhattan.html",
        f"{HARD}/index.html",
        f"{PUZZLE}/audit.html",
    ):
        page = visit(path, viewport={"width": 700, "height": 1000})
        page.emulate_media(media="print")
        assert page.evaluate(
            "[...document.querySelectorAll('.scroll')].every(e => e.scrollWidth <= e.clientWidth + 1)"
        ), path
    page = visit(f"{folder(sample, 'dfs-601')}/astar-manhattan.html", viewport={"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate("document.body.scrollHeight") < 4000


def test_a_reader_picks_the_algorithms_of_a_chart_and_saves_it_so(visit):
    page = visit("index.html")
    group = page.locator(".group:has(.chosen)").first
    lines = group.locator("[id*='coverage-line-'][display=inline]")
    shown = lines.count()
    assert 1 < shown == group.locator(".chosen :checked").count() < group.locator(".chosen input").count()
    name = group.locator(".chosen label:has(:checked)").first.inner_text()
    group.locator(".chosen :checked").first.click()
    page.reload()
    expect(lines).to_have_count(shown - 1)
    with page.expect_download() as download:
        group.locator(".pickable .save").first.click()
    saved = download.value.path().read_text("utf-8")
    assert f">{name}<" not in saved and saved.count("coverage-line-") == shown - 1 and 'fill="#fff"' in saved


def test_a_chart_by_itself_has_a_dark_ground_in_dark_mode(visit, sample):
    page = visit("index.html", color_scheme="dark")
    page.set_content(sample.page(f"{PUZZLE}/nodes.svg"))
    expect(page.locator("svg")).to_have_css("background-color", "rgb(20, 22, 28)")


def test_a_phone_shows_why_a_level_got_worse(browser, site):
    for walls, options, status in ((".", ("--out", "before"), 0), ("#", ("--baseline", "before"), 1)):
        site.write("level.txt", f"S{walls}E\n...\n")
        site.run("", "level.txt", "--algorithms", "bfs", "--pictures", "none", *options, status=status)
    with browser.new_page(viewport={"width": 390, "height": 700}) as page:
        page.goto((site.out / "changes.html").as_uri())
        box = page.get_by_text("rose from 2 to 4").bounding_box()
        assert box["x"] + box["width"] <= 390 >= page.evaluate("document.documentElement.scrollWidth")


def test_a_report_of_the_first_release_still_plays_beside_a_newer_batch(browser, site):
    shutil.unpack_archive(PROJECT / "tests" / "guard" / "first-release.tar.xz", site.folder)
    (site.folder / "site").rename(site.out)
    (played,) = (report for report in site.reports() if 'id="player"' in report.read_text("utf-8"))
    site.run("123456708", "--algorithms", "bfs", "--pictures", "none")
    with browser.new_page() as page:
        page.goto(played.as_uri())
        page.click("[data-act=restart]")
        page.click("[data-act=forward]")
        expect(page.locator(".scrub output")).to_contain_text("1 / ")
