"""A tour on the pages: its graph, with each walk along it."""

from dataclasses import replace

from solvers.kinds.graph.pages.pictures import GraphPainter, count_thumbnail
from solvers.kinds.graph.pages.scene import scene_of
from solvers.kinds.graph.pages.view import figures_of, frames_along, listed_order
from solvers.kinds.plain.pages.view import PlainView
from solvers.kinds.tour.model import Tour
from solvers.reports.images import png, thumbnail
from solvers.reports.subject import Files, Solved
from solvers.reports.view import Shown
from solvers.search.result import Json, Run

_HOW_TO_WRITE_A_STATE = (
    "Write a state as its node and the goals that are left, as in {}. With none left, write only the node. "
    "Put ; between two states."
)


class TourView(PlainView[Tour]):
    def __init__(self, solved: Solved) -> None:
        super().__init__(solved)
        self.plain = solved.problem.graph
        unguided = replace(self.plain.network, estimates=0 * self.plain.network.estimates)  # they aim at one goal
        self.map = scene_of(replace(self.plain, network=unguided)) if self.plain.is_drawn else None

    def _nodes(self, run: Run | None) -> list[int]:
        return self.plain.numbered([self.plain.start, *run.actions]).tolist() if run else []

    def draw(self, shown: list[Shown]) -> Json:
        best = self._nodes(self.solved.best)
        if self.map is None:
            self.files["thumbnail.png"] = count_thumbnail(len(self.plain.network.names))
            return {"scene": None}
        painter = GraphPainter(self.map)
        image = painter.image(best)
        self.files |= {"graph.png": png(image), "thumbnail.png": thumbnail(image)}
        for one in (one for one in shown if one.run.status == "solved"):
            nodes = self._nodes(one.run)
            frames = frames_along(nodes, self.problem.costs_along(one.run))
            one.gif, one.still, one.caption = f"{one.stem}.gif", f"{one.stem}.png", "Its walk, an edge at a time."
            self.files[one.gif], self.files[one.still], _ = painter.animation(frames, len(frames), nodes)
        return {"scene": self.map, "best_nodes": best}

    def figures(self) -> Files:
        return figures_of(self.map, self._nodes(self.solved.best))

    def on_paper(self, solution: Run | None, is_traced: bool) -> Json | None:  # type: ignore[override]
        ruled = replace(self.plain, search_rules=self.problem.search_rules)
        start, edges = self.problem.as_json(self.problem.start), listed_order(ruled)
        note = f"{edges} {_HOW_TO_WRITE_A_STATE.format(start)}".strip() if is_traced else ""
        picture = {"scene": self.map, "nodes": self._nodes(solution), "moves": [], "actions": [], "note": note}
        return picture if self.map else None
