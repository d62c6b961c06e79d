"""A graph under visit=all is a tour."""

from solvers.formats.options import Options, visits_all
from solvers.kinds.graph.model import Graph
from solvers.kinds.reading.kind import KindReading
from solvers.kinds.tour.model import Tour
from solvers.search.problem import Problem


class TourReading(KindReading):
    def refined(self, problem: Problem, options: Options) -> Problem:
        return Tour.of(problem) if isinstance(problem, Graph) and visits_all(options) else problem
