"""A plain problem on the pages. All that they show of its runs was recorded."""

import itertools
import sys
from collections.abc import Iterator, Sequence
from typing import Generic

import numpy as np

from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import NetworkBuilder, composed
from solvers.kinds.graph.pages.pictures import GraphPainter
from solvers.kinds.graph.pages.scene import Scene, scene_of
from solvers.kinds.graph.pages.view import panel_of
from solvers.kinds.plain.calls import drawing_by
from solvers.kinds.plain.pages.pictures import Colours, Shown, StatePainter, solution_animation
from solvers.reports import view
from solvers.reports.images import as_address, png, thumbnail
from solvers.reports.pages import render
from solvers.reports.problem.steps import as_cells, in_parts
from solvers.reports.subject import Files, P, Solved
from solvers.reports.view import MOST_STEP_ROWS, MOST_TREE_MOVES, StepColumns, animate_each_path
from solvers.search.records import Counterexample, Drawing, Judgement, OrderMark, Trace
from solvers.search.result import Json, Run, format_cost
from solvers.search.solver import WholeSpace
from solvers.search.wording import is_cut, with_a_number

_MOST_PLAYED, _MOST_PRINTED_STATES, _MOST_PRINTED_ACTIONS, _MOST_PRINTED_MOVES = 2000, 40, 40, 100
_LONGEST_NAME = 190  # a node's may have 200 letters, with any number that tells it from a namesake


def _as_a_graph(space: WholeSpace) -> Graph:
    """A move from a state to itself is left out."""
    builder, names = NetworkBuilder(), list[str]()
    for label in space.labels:
        names.append(with_a_number(composed(label[:_LONGEST_NAME]), builder.numbers))
        builder.node(names[-1])
    for tail, head, cost in [edge for edge in space.edges if edge[0] != edge[1]] or space.edges:
        builder.edge(names[tail], names[head], cost)
    return Graph(builder.build(), names[0], tuple(names[goal] for goal in space.goals))


class PlainView(Generic[P]):
    most_step_rows, tile_columns = MOST_STEP_ROWS, 0

    def __init__(self, solved: Solved[P]) -> None:
        self.solved, self.problem, self.files = solved, solved.problem, Files()
        self.space, self.start = solved.survey.space, Shown(self.problem.ends[0], self.drawing_of_the_start())
        self.graph = _as_a_graph(self.space) if self.space else None
        estimates = self.space.estimates if self.space else ()
        self.scene = scene_of(self.graph, not self.graph.cost_is_moves, estimates) if self.graph else None
        self.states = len(self.space.labels) if self.space else sys.maxsize
        self.is_searched_by_hand = self.states <= _MOST_PRINTED_STATES
        self._drawn = [self.start, *(state for run in solved.runs for state in self._along(run))]
        self._drawn += (
            Shown("", one) for found in solved.recordings.values() for one in found.get("traced_drawings", ())
        )
        self.colours = Colours(self._drawn)

    def drawing_of_the_start(self) -> Drawing | None:
        return drawing_by(self.problem, self.problem.start)

    def _along(self, run: Run) -> list[Shown]:
        """The first states of its path."""
        drawings = self.solved.recordings.get(run.algorithm, {}).get("drawings", ())
        labels = (run.path or [])[: _MOST_PLAYED + 1]
        return list(itertools.starmap(Shown, itertools.zip_longest(labels, drawings[: len(labels)])))

    def draw(self, shown: list[view.Shown]) -> Json:
        files, best = self.files, self.solved.best
        files["thumbnail.png"] = thumbnail(StatePainter([self.start], self.colours).image(self.start))
        if self.scene and self.space:
            files["graph.png"] = png(GraphPainter(self.scene).image(self.space.path))
        animate_each_path(shown, files, lambda run: solution_animation(self._along(run), run.actions, self.colours))
        end = self._along(best)[-1] if best and (best.steps or 0) <= _MOST_PLAYED else None
        return {
            "start": self.start,
            "end": end or (best and Shown((best.path or [""])[-1], None)),
            "colours": self.colours.by_symbol,
            "scene": self.scene,
            "key": self.colours.key,
            "is_cut": any(is_cut(state.drawing) for state in self._drawn if state.drawing),
            "player": self._searches([one.run for one in shown]),
            "solutions": self._solutions([one.run for one in shown if one.gif]),
        }

    def _searches(self, runs: list[Run]) -> Json | None:
        recorded = ((run, self.solved.recordings.get(run.algorithm, {})) for run in runs)
        panels = [panel_of(self.solved, run, one["frames"], one["nodes"]) for run, one in recorded if "frames" in one]
        return {"names": self.graph.network.names, "runs": panels} if self.graph and panels else None

    def _solutions(self, runs: list[Run]) -> Json | None:
        """For assets/state-player.js. Each state is written once."""
        states: dict[str, tuple[int, Shown]] = {}
        played = [
            {
                "name": run.algorithm,
                "title": run.entry.title,
                "steps": run.steps,
                "states": [states.setdefault(repr(state), (len(states), state))[0] for state in self._along(run)],
                "actions": run.actions[:_MOST_PLAYED],
                "g": [0, *np.cumsum(self.problem.costs_along(run)[:_MOST_PLAYED]).tolist()],
            }
            for run in sorted(runs, key=lambda run: run.cost or 0)
        ]
        every = [state for _, state in states.values()]
        return {"states": every, "runs": played, "colours": self.colours.by_symbol} if played else None

    def figures(self) -> Files:
        if not self.space:
            return {}
        paths = {"problem.svg": list[int]()} | ({"solved.svg": self.space.path} if self.space.path else {})
        return {name: render("figure.html", scene=self.scene, nodes=nodes) for name, nodes in paths.items()}

    def picture_of(self, state: Shown) -> str:
        return as_address(png(StatePainter([state], self.colours).image(state)))

    def on_paper(self, solution: Run | None, is_traced: bool) -> Json:
        scene: Scene | None = self.scene if self.is_searched_by_hand else None
        labels = self.space.labels if self.space and scene else []
        is_unique = len(set(labels)) == len(labels)
        nodes = [labels.index(label) for label in solution.path or ()] if solution and scene and is_unique else []
        actions = sorted(set(self.space.actions)) if self.space else []
        moves = self._moves_in_words(self.space, scene) if self.space and scene else []
        return {
            "scene": scene,
            "nodes": nodes,
            "start": self.picture_of(self.start),
            "moves": moves,
            "note": "In an order of expansion, put ; between two states." if is_traced else "",
            "actions": actions if len(actions) <= _MOST_PRINTED_ACTIONS and not moves else [],
        }

    def _moves_in_words(self, space: WholeSpace, scene: Scene) -> list[str]:
        """Each state's, in their order. The drawing has no room for their names."""
        names, by_state = [spot.label for spot in scene.spots], dict[str, list[str]]()
        for (tail, head, cost), action in zip(space.edges, space.actions):
            by_state.setdefault(names[tail], []).append(f"{action} → {names[head]} ({format_cost(cost)})")
        is_short = len(space.edges) <= _MOST_PRINTED_MOVES
        return [f"{name}: {'; '.join(moves)}" for name, moves in by_state.items()] if is_short else []

    def step_columns(self, run: Run, shown: Sequence[int]) -> StepColumns:
        labels, actions = run.path or [], ["", *run.actions]

        def parts() -> Iterator[dict[str, np.ndarray]]:
            for part in in_parts(len(labels)):
                yield {"action": as_cells(actions[part]), "state": as_cells(labels[part])}

        return StepColumns({step: actions[step] for step in shown}, {step: labels[step] for step in shown}, parts())

    def labels(self, trace: Trace) -> list[str]:
        return [node["state"] for node in trace["nodes"]]

    def tree(self, trace: Trace, run: Run) -> Json:
        spent = np.cumsum(self.problem.costs_along(run)[:MOST_TREE_MOVES]).tolist()
        steps = zip((run.path or [])[1:], run.actions, spent)
        moves: list[Json] = [{"state": label, "move": action, "g": g} for label, action, g in steps]
        recording = self.solved.recordings[run.algorithm]
        drawings, along = recording.get("traced_drawings", []), recording.get("drawings", [])[1 : len(moves) + 1]
        if not drawings or not all(along):
            return {**trace, "moves": moves}
        for place, move in enumerate(moves, len(drawings)):
            move["drawing"] = place
        return {**trace, "moves": moves, "drawings": drawings + along, "colours": self.colours.by_symbol}

    def counterexample(self, example: Counterexample) -> tuple[Scene | None, list[int]]:
        """The state or the move at fault, where the whole space is drawn."""
        labels = self.space.labels if self.space else []
        at_fault = [example["state"], *([example["next"]] if "next" in example else [])]
        if any(labels.count(label) != 1 for label in at_fault):
            return None, []
        return self.scene, list(map(labels.index, at_fault))

    def evidence(self, judgement: Judgement) -> list[str]:
        return judgement["states"]

    def parting(self, order: OrderMark) -> None:
        """The message and the frontier's table name its states."""
