"""A level on the pages."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solvers.kinds.level.contents import written
from solvers.kinds.level.model import Level, LevelState
from solvers.kinds.level.pages.locks import locks_of
from solvers.kinds.level.pages.pictures import HEAT, LevelPainter
from solvers.kinds.level.pages.sprites import Sprite, box_sprite, fixed_sprites, legend_of, sprites_of
from solvers.kinds.level.pages.walks import lines_of, moments_of
from solvers.kinds.maze.pages.drawing import Drawing, drawing_of, polyline
from solvers.reports.images import as_address, png, thumbnail
from solvers.reports.pages import render
from solvers.reports.problem.steps import as_cells, as_texts, in_parts
from solvers.reports.subject import Files, Solved
from solvers.reports.view import MOST_STEP_ROWS, Shown, StepColumns, animate_each_path
from solvers.search.records import Counterexample, Judgement, OrderMark, Trace
from solvers.search.result import Json, Run

_MOST_PLAYED, _LONGEST_PRINTED_SIDE = 3000, 64
_MOST_CELLS_IN_A_FIGURE, _MOST_SPRITES = 512 * 512, 20_000


class Figure(NamedTuple):
    """For level_svg.html."""

    ground: Drawing
    fixed: list[Sprite]
    lines: list[str]
    things: list[tuple[list[Sprite], list[Sprite]]]  # each as it is now, and once it is done
    boxes: list[Sprite]
    player: Sprite
    legend: Sequence[tuple[str, Sprite]] = ()  # on paper
    is_traced: bool = False  # there, a table names its states


def figure_of(level: Level, actions: Sequence[str] = (), is_plain: bool = False) -> Figure:
    start, things, locks = level.start, enumerate(level.contents.things), locks_of(level.contents)
    return Figure(
        dataclasses.replace(drawing_of(level.maze, is_plain=is_plain), marks=[]),
        list(fixed_sprites(level)),
        list(map(polyline, lines_of(start.cell, level.walk(actions)))),
        [(sprites_of(thing, number in start.taken, locks), sprites_of(thing, True, locks)) for number, thing in things],
        [box_sprite(level, box) for box in start.boxes],
        Sprite("player", start.cell, "S"),
    )


class LevelView:
    most_step_rows, tile_columns = MOST_STEP_ROWS, 0
    states, is_searched_by_hand = 10**9, False

    def __init__(self, solved: Solved[Level]) -> None:
        self.solved, self.level, self.files = solved, solved.problem, Files()
        sprites = sum(len(piece.cells) for piece in self.level.contents.fixtures) + len(self.level.goals)
        self._has_figures = self.level.terrain.open.size <= _MOST_CELLS_IN_A_FIGURE and sprites <= _MOST_SPRITES

    def draw(self, shown: list[Shown]) -> Json:
        level, files, best, survey = self.level, self.files, self.solved.best, self.solved.survey
        overview, small = LevelPainter(level, 720), LevelPainter(level, 480)
        files["maze.png"] = png(overview.image(best.actions if best else ()))
        files["thumbnail.png"] = thumbnail(small.image())
        if survey.sealed_off and survey.sealed_off["cells"] and survey.reachable is not None:
            files["sealed.png"] = png(overview.heat_map(2 * (level.terrain.open & ~survey.reachable), 4))

        def animation(run: Run) -> tuple[bytes, bytes, str]:
            gif, caption = small.animation(list(moments_of(level, run.actions)))
            return gif, png(small.image(run.actions)), caption

        distinct = [one.run for one in animate_each_path(shown, files, animation)]
        walks = self._walks(distinct) if self._has_figures and self.solved.pictured else []
        return {
            "heat_maps": self._draw_heat_maps(small, shown),
            "shades": HEAT,
            "legend": legend_of(level),
            "figure": figure_of(level) if walks else None,
            "player": {"walks": walks, "boxes": level.start.boxes, "targets": level.targets},
            "box_looks": [Sprite(shape, (0, 0)) for shape in ("box", "box on a target")],
        }

    def _draw_heat_maps(self, painter: LevelPainter, shown: list[Shown]) -> list[tuple[Shown, int]]:
        """All on one scale. Give each search with the most expansions of any cell."""
        recorded = [
            (one, self.solved.recordings[one.run.algorithm]["expansions"]) for one in shown if not one.run.entry.who
        ]
        peaks = [(one, max((times for _, times in expansions), default=0)) for one, expansions in recorded]
        for one, expansions in recorded:
            counts = np.zeros(self.level.terrain.open.shape, np.int64)
            cells, times = np.array(expansions, int).reshape(-1, 2).T
            counts.ravel()[cells] = times
            self.files[f"{one.stem}-heat.png"] = png(painter.heat_map(counts, max(peak for _, peak in peaks)))
        return peaks

    def _walks(self, runs: list[Run]) -> list[Json]:
        """For assets/level-player.js: each distinct solution, and the way into a soft lock."""
        ways = [(run.algorithm, run.entry.title, run.actions) for run in sorted(runs, key=lambda run: run.cost or 0)]
        if known := self.solved.listed.solution:
            ways.append(("known", "The known solution", list(known.actions)))
        if (found := self.solved.survey.soft_locks) and found["actions"]:
            ways.append(("soft-lock", "Into a soft lock", found["actions"]))
        return [
            {
                "name": name,
                "title": title,
                "steps": len(moves),
                "moments": [*moments_of(self.level, moves[:_MOST_PLAYED])],
            }
            for name, title, moves in ways
        ]

    def figures(self) -> Files:
        best = self.solved.best
        paths = {"problem.svg": list[str]()} | ({"solved.svg": best.actions} if best else {})
        figures = {name: figure_of(self.level, actions) for name, actions in paths.items() if self._has_figures}
        return {name: render("figure.html", level=figure) for name, figure in figures.items()}

    def on_paper(self, solution: Run | None, is_traced: bool) -> Figure | None:
        is_too_large = max(self.level.terrain.open.shape) > _LONGEST_PRINTED_SIDE
        if is_too_large:
            return None
        figure = figure_of(self.level, solution.actions if solution else (), is_plain=True)
        return figure._replace(legend=legend_of(self.level), is_traced=is_traced)

    def step_columns(self, run: Run, shown: Sequence[int]) -> StepColumns:
        actions, cells, _, _, words = zip(*moments_of(self.level, run.actions))
        places = np.array(cells)
        parts = (
            {
                "move": np.array(actions[part], "S1"),
                "row": as_texts(places[part, 0]),
                "column": as_texts(places[part, 1]),
                "event": as_cells(words[part]),
            }
            for part in in_parts(len(cells))
        )
        whats = {step: ": ".join(filter(None, (written(cells[step]), words[step]))) for step in shown}
        return StepColumns({step: actions[step] for step in shown}, whats, parts)

    def labels(self, trace: Trace) -> list[str]:
        return [node["state"] for node in trace["nodes"]]

    def tree(self, trace: Trace, run: Run) -> None:
        """The heat map shows it better."""

    def _picture(self, state: LevelState, actions: Sequence[str] = ()) -> str:
        return as_address(png(LevelPainter(self.level, 420).image(actions, state)))

    def counterexample(self, example: Counterexample) -> str:
        return self._picture(self.level.state_named(example["state"]), example["moves"].split())

    def evidence(self, judgement: Judgement) -> str:
        return self._picture(self.level.state_named(judgement["states"][-1]))

    def parting(self, order: OrderMark) -> list[list[str]]:
        return [
            [self._picture(self.level.state_named(one)) for one in states] for states in (order["took"], order["due"])
        ]
