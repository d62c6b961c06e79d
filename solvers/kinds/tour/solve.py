"""Runs algorithms on a tour."""

import dataclasses

from solvers.kinds.custom.solve import CustomSolver
from solvers.kinds.custom.spellings import Estimate
from solvers.kinds.tour.model import Tour
from solvers.search.engine.driver import Setup
from solvers.search.result import Run
from solvers.search.settings import Settings


class TourSolver(CustomSolver):
    def __init__(self, tour: Tour, settings: Settings) -> None:
        super().__init__(tour, settings)
        self.heuristics["spanning-tree"] = tour.round.spanning_tree
        self._round, network = tour.round, tour.graph.network
        self.unit = network.unit
        self._dearest_path = float(network.in_units(network.costs).sum() + 1) * (1 + len(tour.graph.goals))

    def guide_of(self, run: Run) -> tuple[str, Estimate | None]:
        if run.entry.search.needs == "things":
            return "things left", self._round.things_left
        name, heuristic = super().guide_of(run)
        if name == "spanning-tree":
            return name, self._round.spanning_tree_in_units
        return name, heuristic and (lambda state: heuristic(state) * self.unit)

    def setup(self, run: Run) -> Setup:
        return dataclasses.replace(super().setup(run), dearest_path=self._dearest_path)
