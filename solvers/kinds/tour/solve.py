"""Runs algorithms on a tour."""

import dataclasses

from solvers.kinds.custom.solve import CustomSolver
from solvers.kinds.tour.model import Tour
from solvers.search.engine.driver import Setup
from solvers.search.result import Run
from solvers.search.settings import Settings

_THINGS_LEFT = "things left"


class TourSolver(CustomSolver):
    def __init__(self, tour: Tour, settings: Settings) -> None:
        super().__init__(tour, settings)
        self.heuristics |= {"spanning-tree": tour.round.spanning_tree, _THINGS_LEFT: tour.round.things_left}
        self._dearest_path = float(tour.graph.network.costs.sum() + 1) * (1 + len(tour.graph.goals))

    def guide_of(self, run: Run) -> str:
        return _THINGS_LEFT if run.entry.search.needs == "things" else super().guide_of(run)

    def setup(self, run: Run) -> Setup:
        return dataclasses.replace(super().setup(run), dearest_path=self._dearest_path)
