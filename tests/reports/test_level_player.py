import pytest

from tests.reports.sample import folder

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_walk_takes_opens_and_pushes_and_the_soft_lock_is_played(visit, sample):
    page = visit(f"{folder(sample, 'cellar')}/index.html")
    key, shut, opened = (page.locator("#player .thing > g").nth(place) for place in (0, 2, 3))
    box, on_target = page.locator("#player .box"), page.locator("#player .box > g").nth(1)
    for shown, hidden in ((key, opened), (shut, on_target)):
        expect(shown).to_be_visible()
        expect(hidden).to_be_hidden()
    page.locator("#player").press("End")
    for shown, hidden in ((opened, key), (on_target, shut)):
        expect(shown).to_be_visible()
        expect(hidden).to_be_hidden()
    expect(box).to_have_attribute("transform", "translate(550 150)")
    expect(page.locator("#player tbody")).to_contain_text("opens the door A at 2,3")

    page.get_by_text("Play the way into it").click()
    expect(page.locator("#player .walker")).to_have_attribute("transform", "translate(150 350)")
