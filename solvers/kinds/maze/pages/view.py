"""A maze on the pages."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from PIL import Image

from solvers.kinds.maze.as_text import maze_as_csv
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.pages import player as players
from solvers.kinds.maze.pages.drawing import (
    Drawing,
    close_up,
    drawing_around,
    drawing_of,
    drawing_with,
    in_thin_walls,
    polyline,
)
from solvers.kinds.maze.pages.overlay import overlay_png
from solvers.kinds.maze.pages.pictures import (
    MazePainter,
    can_show_every_cell,
    maze_animation,
    shows_visited,
    solved_png,
    walk_animation,
)
from solvers.kinds.maze.pages.shared_maps import sketch_of
from solvers.kinds.maze.replay import Replay
from solvers.reports import palette
from solvers.reports.images import THUMBNAIL_SIDE, as_address, png, thumbnail
from solvers.reports.pages import render
from solvers.reports.problem.steps import as_texts, in_parts, move_texts
from solvers.reports.recordings import as_script
from solvers.reports.subject import Files, Solved
from solvers.reports.view import MOST_STEP_ROWS, Shown, StepColumns
from solvers.search.directions import unspell
from solvers.search.records import Counterexample, Judgement, OrderMark, Trace
from solvers.search.result import Json, Run

_MOST_CELLS_IN_A_FIGURE, _LONGEST_PRINTED_SIDE, _LONGEST_SIDE_BY_HAND = 300_000, 301, 15
_LONGEST_WITHOUT_CLOSE_UPS = 80


class MazeView:
    most_step_rows, tile_columns = MOST_STEP_ROWS, 0

    def __init__(self, solved: Solved[Maze]) -> None:
        self.solved, self.maze, self.files = solved, solved.problem, Files()

    @property
    def states(self) -> int:
        return int(self.maze.terrain.open.sum())

    @property
    def is_searched_by_hand(self) -> bool:
        return max(self.maze.terrain.rows, self.maze.terrain.columns) <= _LONGEST_SIDE_BY_HAND

    def draw(self, shown: list[Shown]) -> Json:
        solved, maze, files = self.solved, self.maze, self.files

        survey, sketch, shows_reach = solved.survey, None, False
        has_no_path = survey.reachable is not None and solved.best is None
        if solved.listed.shared_map and solved.best and not solved.pictured:
            sketch = sketch_of(maze, solved.listed.shared_map, solved.best, is_small=False)
        else:
            shows_reach = self._draw_overview(self._cells(solved.best), has_no_path)
        if backdrop := solved.listed.entries[0].backdrop:
            files["picture.png"] = overlay_png(maze, backdrop, self._cells(solved.best))
        if shown:
            small, large = MazePainter(maze, 420), MazePainter(maze, 1000, None if maze.terrain.fenced else 1)
            files["maze.js"] = as_script("maze", players.maze_player(solved, [one.run for one in shown]))
        by_path: dict[str, Shown] = {}
        for one in shown:
            if one.run.entry.who:
                first = by_path.setdefault(one.run.moves, one)
                one.gif, one.still, cells = (
                    f"{first.stem}.gif",
                    f"{first.stem}.png",
                    maze.cells_along(unspell(one.run.moves)),
                )
                if first is one:
                    files[one.gif], files[one.still] = walk_animation(small, cells), png(large.image(path=cells))
                continue
            replay, path = (
                Replay.unpacked(maze.terrain, solved.recordings[one.run.algorithm]["replay"]),
                self._cells(one.run),
            )
            one.gif, one.still = f"{one.stem}.gif", f"{one.stem}.png"
            files[one.gif], _, one.caption = maze_animation(small, replay, one.run.taken, path)
            files[one.still] = solved_png(large, replay, path)
        read_back = ""
        if maze.generated:
            text, read_back = maze_as_csv(maze)
            files["maze.csv"] = text.encode()
        close_ups = self._close_ups() if has_no_path else []
        facts = {"has_no_path": has_no_path, "shows_reach": shows_reach, "sketch": sketch, "close_ups": close_ups}
        return {"editor": players.editor_fragment(maze), "read_back": read_back, **facts}

    def _cells(self, run: Run | None) -> np.ndarray | None:
        return self.maze.cells_along(unspell(run.moves)) if run and run.cost is not None else None

    def _close_ups(self) -> list[tuple[str, Drawing]]:
        """Of a maze whose cells are too small to see: the start, and the first walls to remove."""
        maze, survey = self.maze, self.solved.survey
        if max(maze.terrain.rows, maze.terrain.columns) <= _LONGEST_WITHOUT_CLOSE_UPS or survey.reachable is None:
            return []
        walls = [cell for cell, _ in survey.walls_to_remove or ()]
        middles = [("The start", maze.start), *((f"The wall at {maze.label(cell)}", cell) for cell in walls[:5])]
        return [(title, close_up(maze, cell, survey.reachable, walls)) for title, cell in middles]

    def _draw_overview(self, best_path: np.ndarray | None, has_no_path: bool) -> bool:
        """Return whether the region that the start can reach is large enough to be seen."""
        maze, files, survey = self.maze, self.files, self.solved.survey
        overview, longest = MazePainter(maze, 640), max(maze.terrain.rows, maze.terrain.columns)

        def painted(painter: MazePainter) -> Image.Image:
            region = painter.at_scale(survey.reachable, 1) if survey.reachable is not None and has_no_path else None
            return painter.image(region, path=best_path)

        image, block = painted(overview), -(-longest // THUMBNAIL_SIDE)
        files["thumbnail.png"] = thumbnail(image if block == 1 else painted(MazePainter(maze, THUMBNAIL_SIDE, block)))
        if overview.block > 1 and can_show_every_cell(maze):
            files["cells.png"] = png(painted(MazePainter(maze, 1000, block=1)))
        if survey.walls_to_remove:
            image = overview.ringed(
                image, np.array([np.add(cell, beside or cell) / 2 for cell, beside in survey.walls_to_remove])
            )
        files["maze.png"] = png(image)
        if survey.sealed_off and survey.sealed_off["cells"] and survey.reachable is not None:
            files["sealed.png"] = png(overview.image(overview.at_scale(maze.terrain.open & ~survey.reachable, 1)))
        if survey.chokepoints is not None and len(survey.chokepoints):
            files["chokepoints.png"] = png(overview.dotted(overview.image(), survey.chokepoints))
        return has_no_path and shows_visited(image)

    def _with_path(self, drawing: Drawing, run: Run | None) -> Drawing:
        cells = self._cells(run)
        return drawing if cells is None else dataclasses.replace(drawing, path=polyline(cells))

    def figures(self) -> Files:
        if self.maze.terrain.rows * self.maze.terrain.columns > _MOST_CELLS_IN_A_FIGURE:
            return {}
        drawing, best = drawing_of(self.maze), self.solved.best
        drawings = {"problem.svg": drawing} | ({"solved.svg": self._with_path(drawing, best)} if best else {})
        return {name: render("figure.html", drawing=drawing) for name, drawing in drawings.items()}

    def on_paper(self, solution: Run | None, is_traced: bool) -> Drawing | None:
        """A carved maze gets thin walls, unless its cells are to be traced one by one."""
        maze, longest = self.maze, max(self.maze.terrain.rows, self.maze.terrain.columns)
        if longest > _LONGEST_PRINTED_SIDE:
            return None
        drawing = drawing_of(maze, is_plain=True, always_ruled=is_traced)
        if maze.is_carved and maze.marked_goals and not (is_traced and longest <= _LONGEST_SIDE_BY_HAND):
            drawing = in_thin_walls(maze, drawing, is_traced)
        return self._with_path(drawing, solution)

    def step_columns(self, run: Run, shown: Sequence[int]) -> StepColumns:
        path = unspell(run.moves)
        cells, moves = self.maze.cells_along(path), move_texts(path)
        parts = (
            {"move": moves[part], "row": as_texts(cells[part, 0]), "column": as_texts(cells[part, 1])}
            for part in in_parts(len(cells))
        )
        labels = map(self.maze.label, cells[shown].tolist())
        return StepColumns(dict(zip(shown, moves[shown].astype(str).tolist())), dict(zip(shown, labels)), parts)

    def labels(self, trace: Trace) -> list[str]:
        return [self.maze.label(node["state"]) for node in trace["nodes"]]

    def tree(self, trace: Trace, run: Run) -> None:
        """The maze itself shows it better."""

    def counterexample(self, example: Counterexample) -> str:
        maze = dataclasses.replace(self.maze, start=tuple(example["state"]))
        return as_address(png(MazePainter(maze, 420).image(path=maze.cells_along(unspell(example["moves"])))))

    def evidence(self, judgement: Judgement) -> Drawing:
        return drawing_around(self.maze, judgement["states"], judgement.get("tried"), judgement.get("better"))

    def parting(self, order: OrderMark) -> Drawing:
        areas = {palette.VISITED: order["earlier"], palette.MEND: order["due"], palette.FAULT: order["took"]}
        return drawing_with(self.maze, [self.maze.start, *order["earlier"], *order["due"], *order["took"]][-1], areas)
