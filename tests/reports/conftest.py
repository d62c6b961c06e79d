import functools
import http.server
import os
import shutil
import threading

import pytest

from tests.reports.sample import BATCH, FILES
from tests.support import Site


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("sample"))
    for name, text in FILES.items():
        site.write(name, text)
    site.run(
        BATCH,
        "--max-nodes",
        20_000,
        "--heuristic",
        "mine.py:_Doubled",
        "--junit",
        "junit.xml",
        "--summary",
        "summary.md",
        status=2,
    )
    return site


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("PATHFOLIO_BROWSER") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium: install it, or set PATHFOLIO_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session", params=["http", "file"])
def address(request, sample):
    """The site's address: served under a sub-path, and straight from the disk."""
    if request.param == "file":
        yield sample.out.as_uri()
        return

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=sample.folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/out"
        server.shutdown()


@pytest.fixture
def visit(browser, address):
    """Opens a page. The test fails on any script error, failed load or request outside the site."""
    faults, contexts = [], []

    def visit(path, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith((address, "data:", "blob:")) or faults.append(request.url)
        )
        page.goto(f"{address}/{path}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
