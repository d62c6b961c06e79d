"""What keeps large batches small: a shared map, and goals by the million."""

import json
import re

import numpy as np
from PIL import Image

import solvers
from solvers.maze.cells import cells_of
from solvers.maze.model import Maze, Terrain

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


def test_a_report_does_not_grow_with_its_goals(site):
    site.write("half.txt", "S" + "\n".join(["." * 200 + "E" * 200] * 400)[1:])
    site.run("", "half.txt", "--algorithms", "astar,bidirectional-bfs")
    (page,) = site.reports()
    results = json.loads(page.with_name("results.json").read_text())
    assert (len(results["goal"]), results["goal_count"]) == (10_000, 80_000)
    assert [run["cost"] for run in results["runs"]] == [200, 200]
    assert max(file.stat().st_size for file in page.parent.iterdir()) < 500_000
