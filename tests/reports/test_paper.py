"""Handouts, figures and tables."""

import html
import re
import shlex
import statistics
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdf
import pytest

import solvers
from solvers.kinds.maze.pages.drawing import drawing_of, in_thin_walls
from solvers.reports.problem.trees import _places
from solvers.reports.site.summary_files import escaped
from tests.reports.sample import PUZZLE, pages_of
from tests.support import PROJECT, Site, problem_of

CLASS = """puzzle random cost=9 expanded=10..18 names=roster.txt name=Q1
graph random names=roster.txt name=Q2 rules=cs188
maze random size=9x9 loops=0.3 names=roster.txt name=Q3
1 2 3/5 4 0
maze random size=401x401"""
BENCHMARK = """puzzle random cost=4 count=3
puzzle random cost=14..16 count=5 name=50%_&
puzzle random cost=24 count=2
7   1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15
123456780
213456780
maze pond.map.scen"""
SCENARIO = "version 1\n0 pond.map 4 3 0 0 1 0 1\n3 pond.map 4 3 0 1 3 1 5\n3 pond.map 4 3 0 0 3 2 5"


def text_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]+>", " ", page)).split())


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("homework"))
    site.write("roster.txt", "Ann <b>\nZoë")
    site.printed = site.run(CLASS, "--handout", "--algorithms", "dfs,astar", "--pictures", "none")
    return site


def test_a_handout_holds_no_answer(homework):
    page, key = homework.page("handout.html"), text_of(homework.page("key.html"))
    assert not re.search(r"href=\"(?!data:)|src=|<script|<polyline[^>]*(#777|width=\"5\")|Unsolvable", page)
    assert "leaves out 1 problem" in homework.printed and "Unsolvable" in key
    assert set(re.findall(r"#[0-9a-f]{3,6}\b", page)) <= {
        f"#{grey * count}" for grey in "03457dfc8" for count in (3, 6)
    } | {"#111", "#c4c4c4"}
    assert not re.search(r"<td[^>]*>[^<\n]", re.sub(r'<td class="n">\d+</td><td></td>', "", page))
    rows = [
        row for row in homework.rows() if row["name"] in ("Ann <b>", "Zoë") and row["algorithm"].startswith("astar")
    ]
    for row in rows:
        (run,) = (run for run in homework.results(row["directory"])["runs"] if run["algorithm"] == row["algorithm"])
        path = run.get("moves") or " → ".join(run["path"])
        assert (
            f"Cost {row['optimum']} . Path: {path}" in key
            and path not in text_of(page)
            and row["directory"] not in page
        )
    assert len(rows) == 6 and re.findall("<h1>(.*?)</h1>", page) == ["Ann &lt;b&gt;"] * 4 + ["Zoë"] * 4


def test_the_key_has_the_order_of_expansion_under_the_courses_rules(homework):
    sheet = homework.page("key.html").split("<section")[2]
    graph = solvers.parse(f"graph random names={homework.folder / 'roster.txt'} rules=cs188")[0]
    for table, name in zip(sheet.split('<table class="trace">')[1:], ("dfs", "astar"), strict=True):
        taken, result = re.findall(r'<td class="state">(.*?)</td>', table), solvers.solve(graph, name)
        assert (taken[0], taken[-1], len(taken)) == ("S", "G", result.expanded + 1)
    assert "explores the last first" in sheet and "alphabetical" in sheet


TWO_TRACED = "--per-sheet", 2, "--algorithms", "astar"
SMALLEST_PRINT = """Math.min(...[...document.querySelectorAll("body *")]
  .filter((one) => one.getClientRects().length && [...one.childNodes].some((child) => child.data?.trim()))
  .map((one) => 0.75 * parseFloat(getComputedStyle(one).fontSize) * (one.getScreenCTM?.().a ?? 1)))"""


@pytest.mark.parametrize(
    ("batch", "options", "pages"),
    [
        (CLASS, (), 8),
        ("maze random size=41x31 count=7", ("--per-sheet", 4, "--algorithms", "astar"), 2),
        ("graph random count=4", ("--per-sheet", 2, "--algorithms", "astar"), 2),
        ("puzzle random cost=6 names=roster.txt\ngraph random size=9 names=roster.txt\n", TWO_TRACED, 2),
        ("maze random size=9x9 generator=terrain\nmaze random size=11x11\n", TWO_TRACED, 1),
        ("maze random size=61x61 count=6", ("--per-sheet", 6, "--algorithms", "astar"), 1),
        (f"maze {PROJECT}/inputs/levels/vault.txt", ("--per-sheet", 4, "--algorithms", "astar"), 1),
    ],
)
def test_each_sheet_fits_a4_and_letter_in_print_of_at_least_7_pt(browser, site, batch, options, pages):
    site.write("roster.txt", "Ann\nBo")
    site.run(batch.rpartition("\n")[0] or batch, "--handout", "--pictures", "none", *options)
    page = browser.new_page()
    page.emulate_media(media="print")
    page.goto((site.out / "handout.html").as_uri())
    assert [len(pages_of(page, paper)) for paper in ("A4", "Letter")] == [pages] * 2
    for name in ("handout.html", "key.html"):
        page.goto((site.out / name).as_uri())
        assert page.evaluate(SMALLEST_PRINT) >= 6.99
    page.close()


def test_a_sheet_that_runs_on_has_its_owners_name_on_every_page(browser, site):
    lines = "puzzle random cost=5 owner=Zoe\ngraph random owner=Zoe".replace("owner=Zoe", "names=r.txt")
    site.write("r.txt", "Zoe")
    site.run(lines, "--per-sheet", 2, "--algorithms", "astar,bfs,dfs", "--pictures", "none")
    page = browser.new_page()
    page.goto((site.out / "handout.html").as_uri())
    texts = [one.extract_text() for one in pages_of(page)]
    assert len(texts) > 1 and all("Zoe" in text for text in texts)
    assert "An equal way is dropped" in site.page("handout.html") and "Moves that add a state" in site.page("key.html")
    page.close()


def test_an_unsolvable_puzzles_sheet_is_like_any_other(site):
    site.run("213456780 123456780\n413256780 123456780", "--handout", "--pictures", "none")
    unsolvable, solvable = (
        re.sub(r"\d", "", text_of(sheet)) for sheet in site.page("handout.html").split("<section")[1:]
    )
    assert unsolvable.split() == solvable.split() and "State taken" in unsolvable


def test_a_rosters_sheets_are_collated_and_the_keys_tables_earn_full_marks(site):
    site.write("roster.txt", "Ann\nBen")
    site.write("cellar.txt", "#######\n#S.A.E#\n#.###.#\n#a..C.#\n#######\n")
    quiz = "puzzle random cost=4 names=roster.txt\nmaze cellar.txt keys=a:A collect=C\n213456780 123456780"
    site.run(quiz, "--handout", "--pictures", "none", "--with", "like=astar")
    page, rows = site.page("handout.html"), site.rows("answer-sheet.csv")
    assert re.findall("<h1>(.*?)</h1>", page) == [row["who"] for row in rows] == ["Ann"] * 3 + ["Ben"] * 3
    assert [row["problem"] for row in rows] == list("123123")
    for words in ("It ignores keys, and takes every door as open", "1 is the key a at 3,1", "key a a door A"):
        assert words in text_of(page)
    assert all(len(set(bytes.fromhex(colour))) == 1 for colour in re.findall(r"#([0-9a-f]{6})\b", page))

    tables = site.page("key.html").split('<table class="trace">')[1:]
    ann, ben, cellar, in_vain = (re.findall(r'<td class="state">(.*?)</td>', table) for table in tables)
    paths = re.findall(r"Path: ([UDLR ]+[UDLR])\b", text_of(site.page("key.html")))
    common = [([state.replace("1-2", "2, 1") for state in cellar], paths[2], 8), (in_vain, "unsolvable", "")]
    answers = [(ann, paths[0], 4), *common, (ben, paths[1], 4), *common]
    filled = (
        f'{row["who"]},{row["problem"]},{row["algorithm"]},"{"; ".join(order)}",{path},{cost}'
        for row, (order, path, cost) in zip(rows, answers, strict=True)
    )
    site.write("answers.csv", "\n".join([",".join(rows[0]), *filled]))
    printed = site.run("", "out/handout.txt", "--answers", "answers.csv", "--pictures", "none")
    assert "Ann: 3 of 3 passed" in printed and "Ben: 3 of 3 passed" in printed


TOLL = """
class Toll:
    start = "A"
    def is_goal(self, state): return state == "C"
    def successors(self, state): return [("walk", "B", 2), ("taxi", "B", 5)] if state == "A" else [("bus", "C", 1)]
"""


def test_a_sheet_says_all_that_its_answer_needs(site):
    site.write("toll.py", TOLL)
    site.write("icy.txt", "#######\n#S$~.o#\n#######\n")
    tour = "graph start S; goal A G; S -- G 7; S -- A 1; A -- G 2 visit=all"
    options = "--problem", "toll.py:Toll", "--pictures", "none"
    site.run(f"{tour}\nproblem Toll\nmaze icy.txt push=$:o ice=~", *options, "--handout", "--with", "like=dijkstra")
    page = text_of(site.page("handout.html"))
    for words in ("as in S (left: A, G)", "S: G, A;", "A: walk → B (2); taxi → B (5)", "cannot go onto cells of ice"):
        assert words in page
    site.write("answers.csv", 'who,problem,order,moves\nann,1,"S (left: G, A); A (left: G); S (left: G); G",S A G')
    assert "1 of 1 passed" in site.run("", "out/handout.txt", *options, "--answers", "answers.csv", status=None)


@pytest.mark.parametrize("order", ["", "123456870"])
def test_an_unsolvable_puzzles_table_must_be_filled_in(site, order):
    site.run("123456870 123456780 like=astar", "--handout", "--pictures", "none")
    site.write("answers.csv", f"who,problem,order,moves\nann,1,{order},unsolvable")
    printed = site.run("", "out/handout.txt", "--answers", "answers.csv", "--pictures", "none", status=1)
    assert "0 of 1 passed" in printed and "you stopped" in printed


def test_a_style_file_and_the_effort_reach_the_figures(site):
    style = site.write("paper.mplstyle", "figure.figsize: 5, 4\nfont.family: serif")
    solver = f"mine={shlex.quote(sys.executable)} {PROJECT}/inputs/solvers/solve.py"
    options = "--algorithms", "astar", "--solver", solver, "--pictures", "none", "--effort", "generated", "--style"
    site.run("puzzle random cost=3\npuzzle random cost=4", *options, style)
    (sheet,) = pypdf.PdfReader(site.out / "figures/3x3-puzzles-growth.pdf").pages
    assert sheet.mediabox.width == 5 * 72 and "generated, geometric mean" in sheet.extract_text()
    assert {row["algorithm"] for row in site.rows("by-depth.csv")} == {"astar-manhattan", "mine"}
    assert "cannot be used" in site.run("1203", "--style", site.write("bad.mplstyle", "font.size: big"), status=2)


@pytest.mark.parametrize("size", ["9x13", "10x12"])
def test_thin_walls_are_the_mazes_own(size):
    maze = problem_of(f"maze random size={size} loops=0.2")
    walls = np.zeros(maze.terrain.open.shape, bool)
    for x, y, way, length in re.findall(
        r"M(\d+)\.5 (\d+)\.5([hv])(\d+)", in_thin_walls(maze, drawing_of(maze), True).lines
    ):
        walls[int(y) : int(y) + 1 + int(length) * (way == "v"), int(x) : int(x) + 1 + int(length) * (way == "h")] = True
    walls[::2, ::2] = True  # a post that no wall meets is not drawn
    assert (walls != maze.terrain.open)[:9, : 13 if size == "9x13" else 11].all()
    assert maze.is_carved and not problem_of("maze random generator=scatter").is_carved


def test_figures_stand_alone_on_white(sample):
    folder = sample.out / PUZZLE
    for name in ("problem", "solved", "path", "astar-manhattan-tree", "nodes-light"):
        svg = (folder / f"{name}.svg").read_text("utf-8")
        assert 'fill="#fff"' in svg and "dark" not in svg and "var(" not in svg

    def texts(name):
        return [text.text for text in ElementTree.parse(folder / name).iter("{http://www.w3.org/2000/svg}text")]

    assert [text for text in texts("path.svg") if text and "." in text] == ["1. U", "2. U", "3. L", "4. D", "5. R"]
    assert (
        "U U" not in str(texts("problem.svg"))
        and (folder / "astar-manhattan-tree.svg").read_text("utf-8").count("#7a2fc2") == 5
    )
    assert len(set(re.findall('stroke-dasharray="([^"]+)', (folder / "frontier.svg").read_text("utf-8")))) == 3


@pytest.mark.parametrize("seed", range(5))
def test_no_two_nodes_of_a_tree_overlap(seed):
    chance = np.random.RandomState(seed)
    parents = [None, None, *(int(chance.randint(node)) for node in range(2, 200))]
    spots = sorted(zip(*_places(parents)[::-1]))
    assert all(after[0] > before[0] or after[1] - before[1] > 0.999 for before, after in zip(spots, spots[1:]))  # noqa: RUF007


@pytest.fixture(scope="module")
def benchmark(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("benchmark"))
    site.write("pond.map", "type octile\nheight 3\nwidth 4\nmap\n....\n.TT.\n....")
    site.write("pond.map.scen", SCENARIO)
    options = (
        "--algorithms",
        "bfs,greedy,astar,ida-pdb",
        "--max-nodes",
        30_000,
        "--versus",
        "astar,BFS",
        "--figures",
        "pdf",
    )
    site.printed = site.run(BENCHMARK, *options, "--pictures", "none")
    site.runs = runs = pd.read_csv(site.out / "results.csv", dtype={"directory": str, "name": str})
    runs["group"] = [
        {18: "3×3 puzzles", 32: "4×4 puzzles"}.get(len(name), "Mazes, 8 directions") for name in runs["directory"]
    ]
    return site


def test_every_summary_figure_follows_from_results_csv(benchmark):
    runs, summary = benchmark.runs.query("status != 'unsolvable'"), pd.read_csv(benchmark.out / "summary.csv")
    assert len(summary) == len(runs.groupby(["group", "algorithm"])) and (summary["coverage"] < 1).any()
    for row in summary.to_dict("records"):
        group = runs[runs["group"] == row["group"]]
        own = group[group["algorithm"] == row["algorithm"]]
        solved = own[own["status"] == "solved"]
        common = solved[~solved["page"].isin(group[group["status"] != "solved"]["page"])]
        wanted = {"group": row["group"], "algorithm": row["algorithm"], "problems": len(own), "solved": len(solved)}
        wanted |= {
            "coverage": len(solved) / len(own),
            "optimal": int(solved["optimal"].sum()),
            "mean_cost": solved["cost"].mean(),
        }
        wanted |= {
            "with_optimum": solved["optimum"].count(),
            "mean_cost_ratio": (solved["cost"] / solved["optimum"]).fillna(1).mean(),
        }
        wanted |= {"common": len(common), "common_mean_cost": common["cost"].mean()}
        for count, least in (("expanded", 1), ("generated", 1), ("seconds", 1e-6)):
            wanted |= {
                f"mean_{count}": statistics.mean(solved[count]),
                f"median_{count}": statistics.median(solved[count]),
            }
            wanted[f"geomean_{count}"] = statistics.geometric_mean(solved[count].clip(least))
            wanted[f"common_geomean_{count}"] = statistics.geometric_mean(common[count].clip(least))
        assert row == pytest.approx(wanted)
        assert all(
            f"{row['mean_cost']:,.{digits}f}" in benchmark.page(page)
            for page, digits in (("index.html", 1), ("summary.tex", 2))
        )


def test_the_tables_by_depth_and_bucket_follow_from_results_csv(benchmark):
    solved = benchmark.runs.query("status == 'solved'")
    for file, key, column in (("by-depth.csv", "depth", "optimum"), ("by-bucket.csv", "bucket", "bucket")):
        rows = pd.read_csv(benchmark.out / file).query("solved > 0").to_dict("records")
        assert len(rows) > 5
        for row in rows:
            own = solved[
                (solved["group"] == row["group"])
                & (solved["algorithm"] == row["algorithm"])
                & (solved[column] == row[key])
            ]
            assert (row["solved"], row["mean_generated"]) == pytest.approx((len(own), own["generated"].mean()))
            if key == "depth":
                roots = (np.roots([1] * row["depth"] + [-nodes]) for nodes in own["generated"])
                assert row["mean_branching"] == pytest.approx(np.mean([root.real.max() for root in roots]))


def test_the_wins_and_the_figures_of_a_duel(benchmark):
    runs = benchmark.runs.query("group == '3×3 puzzles' and status != 'unsolvable'")
    effort = runs.assign(effort=runs["expanded"].where(runs["status"] == "solved", np.inf)).pivot(
        index="page", columns="algorithm"
    )["effort"]
    won, tied = (effort["astar-manhattan"] < effort["bfs"]).sum(), (effort["astar-manhattan"] == effort["bfs"]).sum()
    assert f"fewer states on {won}, loses on 0 and ties on {tied}." in benchmark.printed and tied
    assert "unsolved" in benchmark.page("figures/3x3-puzzles-versus-expanded.svg")
    pdfs = [file.read_bytes() for file in benchmark.out.glob("figures/*.pdf")]
    assert len(pdfs) == len(list(benchmark.out.glob("figures/*.svg"))) and all(
        b"/MediaBox [ 0 0 241.2 " in pdf for pdf in pdfs
    )
    assert "no problem is run by both" in benchmark.run("1203", "--versus", "astar,jps", status=2)


def test_the_new_columns_are_the_same_from_python(benchmark):
    runs = benchmark.runs.drop(columns="group").query("algorithm.str.startswith('astar')").reset_index(drop=True)
    problems = solvers.parse(BENCHMARK.replace("pond", str(benchmark.folder / "pond")))
    table, new = solvers.compare(problems, "astar", max_nodes=30_000), ["name", "page", "optimum", "bucket"]
    assert list(table) == list(runs) and list(runs)[-5:] == [*new, "max_depth"]
    pd.testing.assert_frame_equal(table[new].astype({"bucket": float}), runs[new], check_dtype=False)
    assert {"7", "50%_& 1"} < set(runs["name"]) and all((benchmark.out / page).is_file() for page in runs["page"])


def test_names_are_escaped_for_latex():
    assert escaped("[a]_&%$#{}\\~é李 A*") == r"{[}a]\_\&\%\$\#\{\}\textbackslash{}\textasciitilde{}é(U+674E) A*"
