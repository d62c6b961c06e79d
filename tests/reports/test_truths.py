"""What the pages say in words and pictures is so."""

import re
import subprocess

import numpy as np
import pytest
from PIL import Image

import solvers
from solvers.kinds.puzzle.solve import PuzzleSolver
from solvers.reports.palette import colour_of, colours_among
from solvers.reports.site import index as site_pages
from solvers.reports.site.tables import Row
from solvers.reports.subject import RUN_ROW, Summary
from solvers.reports.words import figures, share_distances
from solvers.search.result import Verdict, format_cell, format_cost
from solvers.search.settings import Settings
from tests.reports.sample import PUZZLE, folder
from tests.support import posix_only, problem_of


def test_one_cell_walls_stay_visible_in_a_shrunk_maze_and_its_reach_is_red(site):
    walls = np.zeros((1001, 1001), np.uint8)
    walls[:, 500] = walls[::2, :500:2] = 1
    np.save(site.folder / "wide.npy", walls)
    site.run("maze wide.npy start=1,1 goal=999,999 algorithms=bfs", "--pictures", "none")
    report = site.out / site.rows()[0]["directory"]
    for name in ("maze.png", "thumbnail.png"):
        pixels = np.asarray(Image.open(report / name).convert("RGB"), int)
        middle = pixels[len(pixels) // 2]
        assert (middle[len(middle) // 4, 0] - middle[len(middle) // 4, 2]) > 25, name
        assert middle[len(middle) // 2 - 1 :][:3, 2].min() < 170 < middle[3 * len(middle) // 4, 2], name
    assert (
        "shown in red" in (report / "index.html").read_text("utf-8")
        and min(Image.open(report / "cells.png").size) > 1001
    )


def test_a_sampled_audit_takes_its_share_from_shortest_paths():
    solver = PuzzleSolver(problem_of("puzzle random size=4x4 moves=9"), Settings())
    audit = solver.audit(("manhattan",))["manhattan"]
    assert audit["mean_share"] < 0.9 and 200 < audit["fair_states"] < audit["states"] and not audit["counterexamples"]
    assert all(mean < 0.85 * distance for distance, _, mean, _ in audit["curve"] if distance > 25)
    assert audit["curve"][-1][0] > 25


def test_a_sampled_share_is_of_far_boards_and_says_how_far():
    audit = PuzzleSolver(problem_of("puzzle random size=4x4 moves=9"), Settings()).audit(("misplaced",))["misplaced"]
    nearest, farthest = audit["share_distances"]
    assert nearest > 25 and 10 / farthest < audit["mean_share"] < 15 / nearest
    assert share_distances(audit) == f", at {nearest:.0f} to {farthest:.0f} moves from the goal"


@pytest.mark.parametrize(
    ("value", "shown", "in_a_csv"),
    [
        (1.0002, "1.0002", "1.0002"),
        (2234567, "2,234,567", "2234567"),
        (1e12 + 1, "1,000,000,000,001", "1000000000001"),
        (123456.000001, "123,456.000001", "123456.000001"),
        (0.1 + 0.2, "0.3", "0.3"),
        (100 * 2**0.5, "141.421", "141.4213562"),
        (0.9999999, "0.9999999", "0.9999999"),
        (2e-9, "0.000000002", "0.000000002"),
        (0, "0", "0"),
        (np.float64(1e-310), f"0.{'0' * 309}1", f"0.{'0' * 309}1"),
    ],
)
def test_a_number_keeps_the_digits_that_were_typed(value, shown, in_a_csv):
    assert (format_cost(value), format_cell(value)) == (shown, in_a_csv)


def test_a_graphs_page_and_trace_keep_its_costs_and_blame_no_missing_heuristic(site):
    site.run("graph S -> A 1234567; A -> G 1000000.0002; start S; goal G", "--algorithms", "dijkstra,astar")
    (page,) = site.reports()
    text = page.read_text("utf-8")
    assert "cost of 2,234,567.0002" in text and "No h is given" in text and "helps little" not in text
    assert site.rows(page.parent / "dijkstra-trace.csv")[-1]["g"] == "2234567.0002"


def test_a_counterexample_has_the_digits_that_show_it():
    assert figures({"estimate": 1.0001, "distance": 1.0}) == {"estimate": "1.0001", "distance": "1"}
    assert (
        figures({"estimate": 20.00003, "distance": 20.0, "next": 0, "next_estimate": 19.0, "step": 1.0})["estimate"]
        == "20.00003"
    )


def test_a_bidirectional_trace_takes_next_what_its_frontier_lists_first():
    for puzzle in solvers.parse("puzzle random count=5"):
        solver = PuzzleSolver(puzzle, Settings(trace=60))
        steps = solver.record(solver.run("bidirectional-bfs"))["trace"]["steps"]
        assert [step["frontier"][0] for step in steps[:-1]] == [step["node"] for step in steps[1:]]


def test_a_page_names_its_proof_and_an_inadmissible_run(sample):
    assert re.search(r'id="proof">I?D?A\* \(.*\) proved that no solution', sample.page(f"{PUZZLE}/index.html"))
    assert re.search("prove[sd] the bound of", sample.page(f"{folder(sample, '12x12')}/index.html"))
    row = next(line for line in sample.page(f"{PUZZLE}/index.html").splitlines() if "inadmissible" in line)
    assert "_Doubled" in row and "inadmissible here" in sample.page(f"{folder(sample, 'roads')}/astar-given.html")
    assert "inadmissible" not in sample.page(f"{PUZZLE}/astar-manhattan.html")
    assert "4 directions" in sample.page(f"{folder(sample, 'small-maze')}/index.html")


@posix_only
def test_the_mended_board_can_be_pasted_into_a_shell(site):
    swapped = " ".join(map(str, [2, 1, *range(3, 121), 0]))
    site.run(f"321540687 123405678\n{swapped}", "--algorithms", "constructive")
    for report in site.reports():
        line = re.search(r"<pre>(echo .*) \| python", report.read_text("utf-8"))[1].replace("&gt;", ">")
        echoed = subprocess.run(line, shell=True, capture_output=True, text=True, cwd=site.folder).stdout
        assert problem_of(echoed).solvable and problem_of(echoed) == solvers.read(report.with_name("mended.txt"))[0]


def test_the_index_explains_what_it_merges_and_leaves_out(site):
    site.run("528417360 123456780", "--algorithms", "astar", "--pictures", "none")
    mazes = "maze random generator=scatter density=0 moves=8\nmaze random generator=terrain moves=8 count=3"
    bad = "".join(f"maze missing{number}.txt\n" for number in range(203))
    text = f"528417360 123456780 algorithms=greedy\n528417360 123456780 algorithms=greedy\n{mazes}\n{bad}"
    site.run(text, "--pictures", "none", status=2)
    index = site.page()
    assert "Its page adds the runs of earlier commands: Solved in 22 moves, proven shortest." in index
    assert "1 more line of the input" in index and "203 inputs could not be used" in index
    assert "Jump point search (octile) applied to too few" in index and "solved too few" not in index


def test_an_unsolvable_problem_is_not_counted_against_a_search_that_stopped(site):
    site.write("shut.txt", "S" + "." * 30 + "#E\n" + "." * 31 + "#.\n")
    site.run("maze shut.txt\nmaze random size=5x5", "--max-nodes", 30, "--algorithms", "bfs,bidirectional-bfs")
    assert [row["status"] for row in site.rows()[:2]] == ["limit", "unsolvable"]
    assert site.page().count("1 of 1</td>") == 4


def test_hunts_get_their_pictures_and_their_rows_can_be_told_apart(site):
    site.run('123456708 algorithms=bfs\nhunt games=9 rounds=5,7 seed=4 rabbit=random name="=short"', "--pictures", 1)
    rows = site.rows("hunts.csv")
    assert list(rows[0])[-5:] == ["median_rounds", "rounds", "seed", "weights", "name"]
    assert [(row["rounds"], row["seed"], row["name"]) for row in rows] == [("5", "4", "'=short"), ("7", "4", "'=short")]
    assert (site.out / rows[0]["directory"] / "games.js").exists() and rows[0]["weights"].startswith("fox=")


@pytest.mark.parametrize("count", [8, 20])
def test_a_users_heuristics_never_share_a_colour(count):
    names = [f"astar-h{number}" for number in range(count)]
    with colours_among(names):
        assert len(set(map(colour_of, names))) == count and colour_of("h3") == colour_of("astar-h3")


def test_groups_that_are_not_compared_are_counted(monkeypatch):
    monkeypatch.setattr(site_pages, "_MOST_GROUPS", 1)
    runs = np.array([(0, 5, 5, 1, 9, 9, 1, 0.1, 5)], RUN_ROW)
    summaries = [Summary("", "", "maze", "", group, Verdict("solved", 5, 5), "", ("bfs",), runs) for group in "abc"]
    batch = site_pages.Batch(summaries, [Row("", summary, ("bfs",)) for summary in summaries], [], [], 0)
    assert b"2 smaller groups" in site_pages.draw_site(batch)["index.html"]
