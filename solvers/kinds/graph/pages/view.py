"""A graph on the pages."""

from collections.abc import Sequence

import numpy as np

from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.pages.pictures import GraphPainter, count_thumbnail
from solvers.kinds.graph.pages.scene import Scene, scene_of
from solvers.reports.images import png, thumbnail
from solvers.reports.pages import render
from solvers.reports.problem.steps import as_cells, as_texts, in_parts
from solvers.reports.subject import Files, Solved
from solvers.reports.view import MOST_STEP_ROWS, MOST_TREE_MOVES, Shown, StepColumns, panel_facts
from solvers.search.records import Counterexample, Frame, Judgement, OrderMark, Trace
from solvers.search.result import Json, Run, format_cost


def panel_of(solved: Solved, run: Run, frames: list[Frame], path: list[int]) -> Json:
    """For assets/graph-player.js."""
    facts = {"status": run.status, "cost": run.cost, "taken": run.taken, "expanded": run.expanded}
    return (
        {"name": run.algorithm, "title": run.entry.title, "frames": frames, "path": path}
        | facts
        | panel_facts(solved, run)
    )


def frames_along(nodes: list[int], costs: np.ndarray) -> list[Frame]:
    spent = np.append(0, np.cumsum(costs)).tolist()[:MOST_TREE_MOVES]
    return [Frame(path=nodes[: step + 1], frontier=[], restarts=False, g=g, h=0) for step, g in enumerate(spent)]


def listed_order(graph: Graph) -> str:
    """A picture does not show it."""
    if graph.search_rules.value("order") == "name":
        return ""
    network, successors = graph.network, dict[int, list[int]]()
    for edge in np.argsort(network.listed_at):
        successors.setdefault(network.tails[edge], []).append(network.heads[edge])
    if all((np.diff(network.alphabetical[heads]) > 0).all() for heads in successors.values()):
        return "Each node’s edges are listed in alphabetical order."
    lists = (
        f"{network.names[tail]}: {', '.join(network.names[head] for head in heads)}"
        for tail, heads in successors.items()
    )
    return f"The edges as they are listed. {'; '.join(lists)}."


def figures_of(scene: Scene | None, best: list[int]) -> Files:
    """The graph without its best path, and with it if there is one."""
    paths = {"problem.svg": list[int]()} | ({"solved.svg": best} if best else {})
    return {name: render("figure.html", scene=scene, nodes=nodes) for name, nodes in paths.items() if scene}


class GraphView:
    most_step_rows, tile_columns = MOST_STEP_ROWS, 0
    is_searched_by_hand = True

    def __init__(self, solved: Solved[Graph]) -> None:
        self.solved, self.graph, self.files = solved, solved.problem, Files()
        self.scene = scene_of(self.graph) if self.graph.is_drawn else None
        self.states = len(self.graph.network.names)

    def _nodes(self, run: Run | None) -> list[int]:
        return self.graph.numbered(run.path or []).tolist() if run else []

    def draw(self, shown: list[Shown]) -> Json:
        best, played = self._nodes(self.solved.best), []
        if self.scene is None:
            self.files["thumbnail.png"] = count_thumbnail(len(self.graph.network.names))
            return {"scene": None, "player": None}
        painter = GraphPainter(self.scene)
        image = painter.image(best)
        self.files |= {"graph.png": png(image), "thumbnail.png": thumbnail(image)}
        for one in shown:
            run = one.run
            if run.entry.who:  # of an outside solver we know only the path
                frames = frames_along(self._nodes(run), self.graph.costs_along(run))
            else:
                frames = self.solved.recordings[run.algorithm]["frames"]
            one.gif, one.still, path = f"{one.stem}.gif", f"{one.stem}.png", self._nodes(run)
            self.files[one.gif], self.files[one.still], one.caption = painter.animation(frames, run.taken, path)
            one.caption = "Its path, an edge at a time." if run.entry.who else one.caption
            played.append(panel_of(self.solved, run, frames, path))
        player = {"names": self.graph.network.names, "runs": played} if played else None
        return {"scene": self.scene, "best_nodes": best, "player": player}

    def figures(self) -> Files:
        return figures_of(self.scene, self._nodes(self.solved.best))

    def on_paper(self, solution: Run | None, is_traced: bool) -> tuple[Scene, list[int], str] | None:
        if not self.scene:
            return None
        return self.scene, self._nodes(solution), listed_order(self.graph) if is_traced else ""

    def step_columns(self, run: Run, shown: Sequence[int]) -> StepColumns:
        names, costs = self.graph.states_along(run), np.append(0, self.graph.costs_along(run))
        parts = ({"node": as_cells(names[part]), "cost": as_texts(costs[part])} for part in in_parts(len(names)))
        moves = {step: format_cost(costs[step]) if step else "" for step in shown}
        return StepColumns(moves, {step: names[step] for step in shown}, parts)

    def labels(self, trace: Trace) -> list[str]:
        return [node["state"] for node in trace["nodes"]]

    def tree(self, trace: Trace, run: Run) -> Json:
        costs = self.graph.costs_along(run)[:MOST_TREE_MOVES]
        steps = zip(self.graph.states_along(run)[1:], map(format_cost, costs), np.cumsum(costs).tolist())
        return {**trace, "moves": [{"state": name, "move": cost, "g": g} for name, cost, g in steps]}

    def counterexample(self, example: Counterexample) -> tuple[Scene | None, list[int]]:
        """The node or the edge at fault."""
        names = [example["state"], *([example["next"]] if "next" in example else [])]
        return self.scene, self.graph.numbered(names).tolist()

    def evidence(self, judgement: Judgement) -> tuple[Scene | None, list[int], list[tuple[str, int]]]:
        """The path so far, and the nodes to ring."""
        numbers, named = self.graph.network.numbers, {"fault": judgement.get("tried"), "mend": judgement.get("better")}
        rings = [(role, numbers[name]) for role, name in named.items() if name]
        return self.scene, self.graph.numbered(judgement["states"]).tolist(), rings

    def parting(self, order: OrderMark) -> tuple[Scene | None, list[tuple[str, int]]]:
        named = [*(("fault", name) for name in order["took"]), *(("mend", name) for name in order["due"])]
        return self.scene, [(role, self.graph.network.numbers[name]) for role, name in named]
