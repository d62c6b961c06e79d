import csv
import re
import statistics
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from solvers.reports.site.comparison import Comparison
from solvers.reports.subject import RUN_ROW, Summary
from solvers.search.result import Verdict
from tests import reference
from tests.reports.sample import NAME, PUZZLE, folder


def test_every_link_leads_to_a_file_of_the_site_and_no_page_is_large(sample):
    pages = list(sample.out.rglob("*.html"))
    assert len(pages) > 50
    for page in pages:
        assert page.stat().st_size < 2_000_000
        text = page.read_text("utf-8")
        assert all(" alt=" in image for image in re.findall("<img [^>]*>", text))
        for link in re.findall(r'(?:href|src|srcset)="(?!data:)([^"#]+)', text):
            target = (page.parent / link).resolve()
            assert target.is_file() and target.is_relative_to(sample.out.resolve()), (page, link)


def test_file_names_suit_an_artifact_and_charts_are_valid(sample):
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.~-]*", file.name) for file in sample.out.rglob("*"))
    charts = [ElementTree.parse(file).getroot().tag for file in sample.out.rglob("*.svg")]
    assert len(charts) > 30 and set(charts) == {"{http://www.w3.org/2000/svg}svg"}
    assert ">_Doubled<" in sample.page(f"{PUZZLE}/heuristics.svg")


def test_a_users_text_stays_text(sample):
    assert not any(
        "<img src=x" in page.read_text("utf-8") or "<b>missing" in page.read_text("utf-8")
        for page in sample.out.rglob("*.html")
    )
    assert {row["source"] for row in sample.rows() if "cmd" in row["source"]} == {"'=cmd.txt:1", "'=cmd.txt:2"}
    assert "<b>missing</b>" in ElementTree.parse(sample.folder / "junit.xml").find(".//error").text
    summary = (sample.folder / "summary.md").read_text("utf-8")
    assert NAME not in summary and NAME in summary.replace("\\", "")


def test_the_step_table_holds_the_path_and_its_values(sample):
    rows = list(csv.DictReader(sample.page(f"{PUZZLE}/weighted-astar-manhattan-steps.csv").splitlines()))
    boards, goal = [tuple(map(int, row["board"].split())) for row in rows], (1, 2, 3, 8, 0, 4, 7, 6, 5)
    assert [row["move"] + row["tile"] for row in rows] == ["", "U6", "U8", "L2", "D1", "R8"] and boards[-1] == goal
    for step, (row, board) in enumerate(zip(rows, boards)):
        h = reference.manhattan(board, goal, 3)
        assert (int(row["g"]), int(row["h"]), int(row["f"])) == (step, h, step + 2 * h)


def test_gifs_loop_are_short_and_end_on_the_solved_picture(sample):
    for file in sample.out.rglob("*.gif"):
        with Image.open(file) as gif:
            assert gif.n_frames <= 300 and (gif.n_frames == 1 or gif.info["loop"] == 0)
    with Image.open(sample.out / folder(sample, "script") / "bfs.gif") as gif:
        purple = []
        for frame in (0, gif.n_frames - 1):
            gif.seek(frame)
            purple.append((np.asarray(gif.convert("RGB")) == (0x7A, 0x2F, 0xC2)).all(axis=2).any())
    assert purple == [False, True]
    assert not (sample.out / PUZZLE / "astar-manhattan.gif").exists()  # it shares the GIF of BFS


def test_verdicts(sample):
    assert "Solved in 5 moves, proven shortest." in sample.page(f"{PUZZLE}/index.html")
    assert re.search(
        r"not proven shortest. Any solution takes at least [\d,]+ moves",
        sample.page(f"{folder(sample, '12x12')}/index.html"),
    )
    assert "The start can reach 4 cells" in sample.page(f"{folder(sample, 'shut')}/index.html")


def test_means_are_geometric_and_over_the_problems_that_the_compared_all_solved():
    def summary(*expanded):
        runs = np.array(
            [(0 if count else 2, 5 if count else np.nan, 5, 1, count, count, 1, 0.1, 5) for count in expanded], RUN_ROW
        )
        return Summary(
            "", "", "puzzle", "4×4", "", Verdict("solved", 5, 5), "", ("bfs", "dfs", "astar-manhattan"), runs
        )

    comparison = Comparison("", [summary(100, 7, 2), summary(400, 0, 50), summary(0, 0, 9000), summary(900, 0, 10)])
    bfs, dfs, astar = comparison.standings
    assert len(comparison.common) == 3 and (bfs["solved"], dfs["solved"], astar["solved"], dfs["common"]) == (
        3,
        1,
        4,
        0,
    )
    assert (bfs["common_geomean_expanded"], astar["common_geomean_expanded"]) == pytest.approx(
        (statistics.geometric_mean([100, 400, 900]), 10)
    )
