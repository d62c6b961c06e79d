"""A user's problem on the pages. Its start was drawn in a host, as none of the user's code may run here."""

from solvers.kinds.custom.model import Custom
from solvers.kinds.plain.pages.view import PlainView
from solvers.search.records import Drawing


class CustomView(PlainView[Custom]):
    def drawing_of_the_start(self) -> Drawing | None:
        return self.problem.about.drawing
