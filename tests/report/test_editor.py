import json
import random

import numpy as np
import pytest
from PIL import Image

import solvers
from solvers.kinds.maze.replay import NEVER, Replay
from solvers.kinds.maze.solve import MazeSolver
from solvers.search.rules import PRESETS
from solvers.search.settings import Settings
from tests.report.sample import folder
from tests.support import problem_of

expect = pytest.importorskip("playwright.sync_api").expect


def saved(page, button, folder):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def resize(page, rows, columns):
    for name, length in (("#rows", rows), ("#columns", columns)):
        page.fill(name, str(length))
        page.locator(name).blur()


def drag(page, *cells):
    box, (rows, columns) = (
        page.locator("#grid").bounding_box(),
        (int(page.input_value(n)) for n in ("#rows", "#columns")),
    )
    for place, (row, column) in enumerate(cells):
        page.mouse.move(
            box["x"] + (column + 0.5) * box["width"] / columns, box["y"] + (row + 0.5) * box["height"] / rows
        )
        if not place:
            page.mouse.down()
    page.mouse.up()


@pytest.fixture
def page(visit):
    """With two ends and a wall between them."""
    page = visit("editor.html", reduced_motion="reduce")
    resize(page, 4, 6)
    for stroke in ([(0, 0)], [(0, 5)], [(0, 2), (3, 2)]):
        drag(page, *stroke)
    return page


def test_it_draws_runs_and_saves_what_the_command_reads(page, tmp_path):
    page.click("#run")
    expect(page.locator("#message")).to_have_text("A* found that there is no path.")
    page.select_option("#brush", label="eraser")
    drag(page, (2, 2))
    button = page.locator("#save-picture").bounding_box()
    page.click("#run")
    expect(page.locator("#message")).to_have_text("A* found a path of 9 moves.")
    assert page.locator("#save-picture").bounding_box() == button
    (maze,) = solvers.read(saved(page, "#save-csv", tmp_path))
    assert maze.terrain == problem_of("S.#..E\n..#...\n......\n..#...").terrain
    expect(page.locator("#result dd").nth(1)).to_have_text(str(solvers.solve(maze).expanded))
    picture = saved(page, "#save-picture", tmp_path)
    assert Image.open(picture).size == (1200, 800) and solvers.read(picture) == [maze]
    page.select_option("#algorithm", "bfs")
    expect(page.locator("#result dd")).to_have_text(["–"] * 5)
    page.click("#random")
    assert solvers.solve(solvers.read(saved(page, "#save-csv", tmp_path))[0]).status == "solved"
    page.set_input_files(
        "#load", {"name": "a.csv", "mimeType": "text/csv", "buffer": "2;0;1\r\n1;3;0".encode("utf-16")}
    )
    expect(page.locator("#rows")).to_have_value("2")
    page.click("#run")
    expect(page.locator("#message")).to_have_text("BFS found a path of 2 moves.")


def test_the_drawing_survives_clear_a_resize_a_reload_and_back(page, tmp_path):
    def drawing():
        return saved(page, "#save-csv", tmp_path).read_text()

    drawn = drawing()
    page.click("#clear")
    page.click("#undo")
    assert drawing() == drawn
    page.keyboard.press("Control+Shift+z")
    assert "#" not in drawing()
    page.keyboard.press("Control+z")
    for size in ((2, 2), (4, 6)):
        resize(page, *size)
    page.get_by_text("All problems").click()
    page.go_back()
    assert drawing() == drawn
    page.reload()
    assert drawing() == drawn


def test_costs_diagonals_and_dragged_ends_reach_the_command(page, tmp_path):
    page.select_option("#brush", label="cost 2")
    drag(page, (1, 2))
    drag(page, (0, 5), (3, 5))
    page.check("#diagonal")
    page.reload()
    file = saved(page, "#save-csv", tmp_path)
    (maze,) = solvers.read(file, options=page.inner_text("#message").split('"')[1])
    assert (maze.goals, maze.diagonal, maze.terrain.costs[:, 2].tolist()) == (((3, 5),), True, [0, 2, 0, 0])
    page.click("#run")
    expect(page.locator("#result dd").first).to_have_text(f"{solvers.solve(maze).cost:.3f}")


def test_a_maze_opens_in_the_editor(visit, sample, tmp_path):
    page = visit(f"{folder(sample, 'script')}/index.html")
    page.get_by_text("Open this maze in the editor").click()
    expect(page.locator("#columns")).to_have_value("5")
    assert saved(page, "#save-csv", tmp_path).read_text().replace(",", "") == (sample.folder / "rooms.txt").read_text()


def random_file(chance):
    rows, columns, share = chance.randint(2, 8), chance.randint(2, 8), chance.choice([0.1, 0.4, 0.8])
    walls, grounds = chance.choice([("#", ["."]), ("#", [""]), ("1", "0"), ("0", "1"), ("#", "1129"), ("0", "135")])
    cells = np.array(
        [[walls if chance.random() < share else chance.choice(grounds) for _ in range(columns)] for _ in range(rows)]
    )
    for mark in chance.choice(["SE", "SE", "SG", "AB", "23", ""]):
        cells[chance.randrange(rows), chance.randrange(columns)] = mark
    for ring in chance.choice([[], [], [walls], [grounds[0]], [walls, grounds[0]]]):
        cells = np.pad(cells, 1, constant_values=ring)
    separator = chance.choice([",", ",", ";", "\t", " ", ""])
    return "\n".join(separator.join(cell or " " * (not separator) for cell in row) for row in cells.tolist())


def test_a_loaded_file_is_the_commands_maze_or_is_refused(visit):
    chance = random.Random(1)
    files = [
        "S,,#,,\n,,,,E",
        "S,1,9\n#,1,E",
        "1,2\nB,A",
        "3 0\n1 2",
        "# #\nE S",
        *(random_file(chance) for _ in range(600)),
    ]
    loaded = visit("editor.html").evaluate(
        """(files) => files.map((file) => {
            try {
                const maze = Pathfolio.mazeFiles.read(file, 101);
                return { ...maze, costs: [...maze.costs] };
            } catch {
                return null;
            }
        })""",
        files,
    )
    assert all(loaded[:2]) and sum(map(bool, loaded)) > 100
    for file, theirs in zip(files, loaded):
        try:
            (maze,) = solvers.parse(file) if theirs else ()
        except ValueError:  # one of the two refused it
            continue
        costs = maze.terrain.open if maze.terrain.costs is None else maze.terrain.costs
        assert costs.ravel().tolist() == theirs["costs"] and costs.shape[1] == theirs["columns"], file
        ends = [divmod(theirs[end], costs.shape[1]) for end in ("start", "goal") if theirs[end] is not None]
        assert ends in ([], [maze.start, *maze.goals]), file


@pytest.mark.parametrize("preset", ["usual", *PRESETS])
def test_its_search_expands_in_the_order_of_the_python(visit, preset):
    page = visit("editor.html")
    rules = json.loads(page.locator("#rules option", has_text=preset).get_attribute("data-rules"))
    for seed in range(12):
        costs = np.random.RandomState(seed).choice([0, 1, 1, 1 + seed % 3 * 2], (11, 14))
        costs[5, 3] = costs[2, 12] = 1
        maze = solvers.make_maze(costs, (5, 3), (2, 12), moves=(4, 8)[seed % 2], costs=True)
        drawn = {
            "rows": 11,
            "columns": 14,
            "costs": costs.ravel().tolist(),
            "start": 73,
            "goal": 40,
            "diagonal": maze.diagonal,
        }
        solver = MazeSolver(maze.under({"rules": preset} if preset in PRESETS else {}), Settings())
        for name in ("bfs", "dfs", "dijkstra", "greedy", "astar"):
            run = solver.run(name + f"-{maze.usual_heuristic}" * (name in ("greedy", "astar")))
            times = Replay.unpacked(maze.terrain, solver.record(run)["replay"]).expanded.ravel()
            theirs = page.evaluate("(given) => Pathfolio.search(...given)", [drawn, name, rules])
            assert theirs["order"] == np.argsort(times)[: (times != NEVER).sum()].tolist()
            assert (theirs["counted"], theirs["generated"], theirs["peak"]) == (
                run.expanded,
                run.generated,
                run.peak_frontier,
            )
