"""What keeps large batches small: a shared map, and goals by the million."""

import json
import re

import numpy as np
import pytest
from PIL import Image

import solvers
from solvers.kinds.maze.cells import cells_of
from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.solve import MazeSolver
from solvers.search.settings import Settings

QUICK = ("--algorithms", "astar", "--pictures", "none")
ROOM = "..........\n.########.\n..........\n"


def queries(count):
    return "".join(f"maze room.txt start=0,{column} goal=2,0\n" for column in range(count))


def test_many_queries_share_one_picture_of_their_map_until_it_is_pruned(site):
    site.write("room.txt", ROOM)
    site.run(queries(8), *QUICK)
    (shared,) = site.out.glob("assets/map-*.png")
    pixels = np.asarray(Image.open(shared).convert("L").resize((10, 3), Image.Resampling.NEAREST))
    assert (pixels < 128).tolist() == [[cell == "#" for cell in row] for row in ROOM.split()]
    assert not list(site.out.glob("*/maze.png")) and site.page().count(f'href="assets/{shared.name}"') == 8
    page = site.page(site.rows()[3]["page"])
    assert f'href="../assets/{shared.name}"' in page
    assert re.search('<polyline points="(.*?)"', page)[1] == "3,0 0,0 0,2"

    site.run(queries(1), *QUICK)
    assert shared.exists() and len(list(site.out.glob("*/maze.png"))) == 1  # seven earlier reports still need it
    site.run(queries(1), *QUICK, "--prune")
    assert not shared.exists() and len(site.reports()) == 1


def test_many_goals_are_the_maze_that_a_tuple_of_them_is():
    terrain, places = Terrain.of(np.ones((120, 30))), np.argwhere(np.tile(np.arange(30) >= 18, (120, 1)))
    many, plain = (Maze(terrain, (7, 0), goals) for goals in (cells_of(places), tuple(map(tuple, places.tolist()))))
    assert not isinstance(many.goals, tuple) and tuple(many.goals) == plain.goals
    assert many.directory == plain.directory and (7, 18) in many.goals and (7, 17) not in many.goals
    assert solvers.solve(many).path == solvers.solve(plain).path == [(7, column) for column in range(19)]


def test_each_heuristic_aims_at_the_nearest_of_many_goals():
    is_goal = np.random.RandomState(1).rand(40, 50) < 0.05
    places = np.argwhere(is_goal)
    solver = MazeSolver(Maze(Terrain.of(np.full((40, 50), 3)), (0, 0), cells_of(places)), Settings())
    gaps = abs(np.argwhere(np.ones((40, 50)))[:, None] - places)
    longer, shorter = gaps.max(2), gaps.min(2)
    for name, distances in {
        "manhattan": longer + shorter,
        "chebyshev": longer,
        "euclidean": np.hypot(longer, shorter),
        "octile": longer + (2**0.5 - 1) * shorter,
    }.items():
        assert len(places) > 64 and solver._estimates(name, np.arange(2000)) == pytest.approx(3 * distances.min(1))


def test_pictures_and_the_handout_show_every_one_of_many_goals(site):
    is_goal = np.random.RandomState(1).rand(40, 40) < 0.2
    is_goal[:3, :3] = False
    site.write("many.txt", "S" + "\n".join("".join(row) for row in np.where(is_goal, "E", "."))[1:])
    site.run("", "many.txt", "--algorithms", "astar", "--handout")
    pixels = np.asarray(Image.open(site.reports()[0].with_name("maze.png")).convert("RGB"))
    margin = (len(pixels) - 640) // 2
    centres = pixels[margin + 8 : -margin : 16, margin + 8 : -margin : 16]
    assert np.array_equal((centres == (0x1F, 0x6F, 0xE0)).all(axis=2), is_goal) and is_goal.sum() > 200
    area = re.search(r'<path d="([^"]*)" fill="#555555"', site.page("handout.html"))[1]
    assert sum(map(int, re.findall(r"h(\d+)", area))) == is_goal.sum()
    assert "Every dark grey cell is a G" in site.page("handout.html")


def test_a_report_does_not_grow_with_its_goals(site):
    site.write("half.txt", "S" + "\n".join(["." * 200 + "E" * 200] * 400)[1:])
    site.run("", "half.txt", "--algorithms", "astar,bidirectional-bfs")
    (page,) = site.reports()
    results = json.loads(page.with_name("results.json").read_text())
    assert (len(results["goal"]), results["goal_count"]) == (10_000, 80_000)
    assert [run["cost"] for run in results["runs"]] == [200, 200]
    assert max(file.stat().st_size for file in page.parent.iterdir()) < 500_000
