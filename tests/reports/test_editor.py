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
from tests.reports.sample import at_one_address, folder, follow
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
        "#load", {"name": "a.csv", "mimeType": "text/csv", "buffer": "S,.,#\r\n#,E,.".encode("utf-16")}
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
    assert drawing() == "# maze cells=costs moves=4\n" + "1,1,1,1,1,1\n" * 4
    page.keyboard.press("Control+z")
    for size in ((2, 2), (4, 6)):
        resize(page, *size)
    follow(page.get_by_text("All problems"))
    page.go_back()
    assert drawing() == drawn
    page.reload()
    assert drawing() == drawn


@at_one_address
def test_costs_diagonals_and_dragged_ends_reach_the_command(page, tmp_path):
    page.select_option("#brush", label="cost 2")
    drag(page, (1, 2))
    drag(page, (0, 5), (3, 5))
    page.check("#diagonal")
    page.reload()
    file = saved(page, "#save-csv", tmp_path)
    (maze,) = solvers.read(file)
    assert (maze.goals, maze.diagonal, maze.terrain.costs[:, 2].tolist()) == (((3, 5),), True, [0, 2, 0, 0])
    page.click("#run")
    expect(page.locator("#result dd").first).to_have_text(f"{solvers.solve(maze).cost:.3f}")


def test_a_maze_opens_in_the_editor(visit, sample, tmp_path):
    page = visit(f"{folder(sample, 'script')}/index.html")
    follow(page.get_by_text("Open this maze in the editor"))
    expect(page.locator("#columns")).to_have_value("5")
    (maze,), (original,) = solvers.read(saved(page, "#save-csv", tmp_path)), solvers.read(sample.folder / "rooms.txt")
    assert (maze.terrain, maze.start, maze.goals) == (original.terrain, original.start, original.goals)


def load(page, text):
    page.set_input_files("#load", {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()})


def costs_of(maze):
    return (maze.terrain.open if maze.terrain.costs is None else maze.terrain.costs).ravel().tolist()


@pytest.mark.parametrize(("moves", "rules"), [(4, "usual"), (8, "cs188"), (4, "cs50")])
@at_one_address
def test_a_walled_maze_with_ground_round_it_goes_to_the_command_and_back(visit, tmp_path, moves, rules):
    page = visit("editor.html", reduced_motion="reduce")
    resize(page, 9, 11)
    ends = [(2, 4)], [(2, 6)]
    outer_wall, inner_wall = [(1, 3), (1, 1), (7, 1), (7, 9), (1, 9), (1, 7)], [(1, 5), (5, 5)]
    for stroke in (*ends, outer_wall, inner_wall):
        drag(page, *stroke)
    page.set_checked("#diagonal", moves == 8)
    page.select_option("#rules", rules)
    page.click("#run")
    file = saved(page, "#save-csv", tmp_path)
    text, (maze,) = file.read_text(), solvers.read(file)
    run = solvers.solve(maze, f"astar-{maze.usual_heuristic}")
    assert (run.cost, maze.diagonal, maze.search_rules.preset or "usual") == (6, moves == 8, rules)
    expect(page.locator("#result dd").nth(0)).to_have_text("6")
    expect(page.locator("#result dd").nth(1)).to_have_text(str(run.expanded))

    page = visit("editor.html")
    page.select_option("#rules", "cs188" if rules == "usual" else "usual")
    load(page, text)
    expect(page.locator("#rows")).to_have_value("9")
    page.reload()
    assert saved(page, "#save-csv", tmp_path).read_text() == text


def random_drawing(chance):
    """Some look like a board, a matrix, a size line or a maze with a margin."""
    rows, columns, kinds = chance.randint(2, 6), chance.randint(2, 6), chance.choice([2, 2, 4, 10])
    costs = np.array([[chance.randrange(kinds) for _ in range(columns)] for _ in range(rows)])
    for ring in chance.choice([[], [], [0], [1], [0, 1]]):
        costs = np.pad(costs, 1, constant_values=ring)
    start, goal = chance.sample(range(costs.size), 2)
    costs.flat[[start, goal]] = 1
    shape = dict(zip(("rows", "columns"), costs.shape))
    return shape | {"costs": costs.ravel().tolist(), "start": start, "goal": goal, "diagonal": chance.random() < 0.5}


@at_one_address
def test_any_saved_drawing_is_the_same_maze_to_the_command_and_to_the_editor(visit):
    chance = random.Random(1)
    drawings = [random_drawing(chance) for _ in range(600)]
    trips = visit("editor.html").evaluate(
        """(drawings) => drawings.map((drawing) => {
            const file = Pathfolio.mazeFiles.write(drawing, "usual");
            const { maze } = Pathfolio.mazeFiles.read(file, 101, []);
            return [file, { ...maze, costs: [...maze.costs] }];
        })""",
        drawings,
    )
    for drawing, (file, loaded) in zip(drawings, trips, strict=True):
        assert loaded == drawing, file
        (maze,) = solvers.parse(file)
        assert (costs_of(maze), maze.terrain.columns) == (drawing["costs"], drawing["columns"]), file
        ends = [divmod(drawing[end], drawing["columns"]) for end in ("start", "goal")]
        assert ([maze.start, *maze.goals], maze.diagonal) == (ends, drawing["diagonal"]), file


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ("S,.,#\n#,.,E\n", " start=0,0 goal=1,2", "1,1,0\n0,1,1\n"),
        ("S,1,9\n#,1,E\n", " start=0,0 goal=1,2", "1,1,9\n0,1,1\n"),
        (".,.,#\n#,.,.\n", "", "1,1,0\n0,1,1\n"),
    ],
)
@at_one_address
def test_a_file_of_marks_loads_as_the_command_reads_it(page, tmp_path, text, options, rows):
    load(page, text)
    expect(page.locator("#rows")).to_have_value("2")
    file = saved(page, "#save-csv", tmp_path)
    assert file.read_text() == f"# maze cells=costs{options} moves=4\n{rows}"
    assert costs_of(solvers.read(file)[0]) == costs_of(solvers.parse(text)[0])


@at_one_address
def test_a_file_that_the_editor_cannot_hold_is_refused_and_the_drawing_stays(page):
    for text, cause in {
        "2,0,1\n1,3,0": "reads its own files",
        "S,.,E\n.,.": "Row 2 has 2 cells",
        "S,.,E\n.,.,E": "only one E",
        "# maze cells=costs": "from 2×2",
        "# maze cells=costs corners=cut\n1,1\n1,1": "cannot follow corners=cut",
        "# maze cells=costs rules=mine\n1,1\n1,1": "cannot follow rules=mine",
        "# maze cells=costs start=0,2\n1,1\n1,1": "start=0,2 is no open cell",
        "# maze moves=8\n1,0\n1,1": "needs cells=costs",
    }.items():
        load(page, text)
        expect(page.locator("#message")).to_contain_text(cause)
        expect(page.locator("#rows")).to_have_value("4")


@pytest.mark.parametrize("preset", ["usual", *PRESETS])
@at_one_address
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
