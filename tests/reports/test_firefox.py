"""The scripts in a second engine, driven by Mozilla's own Marionette."""

import os
import shutil
import socket

import pytest

from tests.reports.sample import PUZZLE, folder
from tests.support import wait_until

marionette = pytest.importorskip("marionette_driver.marionette")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox: install firefox-esr")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    scratch = tmp_path_factory.mktemp("firefox")
    driver = marionette.Marionette(
        port=port, bin=program, headless=True, gecko_log=str(scratch / "log"), workspace=str(scratch)
    )
    driver.start_session()
    yield driver
    driver.cleanup()


def test_the_players_the_tree_and_the_editor(firefox, sample, address):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def shows(selector, text):
        wait_until(lambda: any(text in found.text for found in firefox.find_elements("css selector", selector)), 20)

    for path, part, text in (
        (PUZZLE, "#steps [aria-current]", "1 U 6"),
        (folder(sample, "small-maze"), "#panels .note", "1 expanded"),
        (folder(sample, "roads"), "#panels .note", "1: S, g 0"),
        (folder(sample, "hunt-"), "#steps [aria-current] td", "1"),
    ):
        firefox.navigate(f"{address}/{path}/index.html?step=0")
        shows(".scrub output", "0 /")
        find("[data-act=forward]").click()
        shows(part, text)
        wait_until(lambda: "step=1" in firefox.get_url(), 20)
    firefox.navigate(f"{address}/{PUZZLE}/astar-manhattan.html")
    width = find(".node").rect["width"]
    find(".node").send_keys("\ue007")
    assert find(".node").rect["width"] > 1.3 * width
    firefox.navigate(f"{address}/editor.html")
    for button in ("#random", "#clear", "#undo", "#run"):
        find(button).click()
    shows("#message", "A* found a path of")
