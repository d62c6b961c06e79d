import pytest

expect = pytest.importorskip("playwright.sync_api").expect

WALK = """
class Walk:
    start = 0
    def is_goal(self, state):
        return state == 2
    def successors(self, state):
        return [("<b>step", state + 1, 1), ("leap", state + 2, 5)]
    def label(self, state):
        return f"<i>{state}"

class Drawn(Walk):
    def draw(self, state):
        return [["x" if place == state else "." for place in range(3)]]
"""


def test_a_users_solution_is_played_by_its_labels_or_its_drawings(browser, site):
    site.write("walk.py", WALK)
    site.run("", "--problem", "walk.py:Walk", "--problem", "walk.py:Drawn", "--algorithms", "bfs,dijkstra")
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    stage, player = page.locator(".stage-state"), page.locator("#solution")
    for name, first, last in (("walk", "<i>0", "<i>2"), ("drawn", "x..", "..x")):
        page.goto(next(site.out.glob(f"{name}-*/index.html")).as_uri())
        expect(stage).to_have_text(first)
        for search, action, cost in (("bfs", "leap", "5"), ("dijkstra", "<b>step", "2")):
            player.locator("label > select").first.select_option(search)
            player.press("End")
            expect(stage).to_have_text(last)
            cells = player.locator("tbody tr").last.locator("td")
            expect(cells.nth(1)).to_have_text(action)
            expect(cells.last).to_have_text(cost)
    page.close()
    assert not faults
