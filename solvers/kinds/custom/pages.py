"""A user's problem on the pages. Its start was drawn in a host, as none of the user's code may run here."""

import itertools

from solvers.kinds.custom.grid import Grid
from solvers.kinds.custom.model import Custom
from solvers.kinds.plain.pages.pictures import Colours, Shown, StatePainter
from solvers.kinds.plain.pages.view import PlainView
from solvers.reports import view
from solvers.reports.edits import Drawn, Edit, Side, add_picture
from solvers.reports.images import png, thumbnail
from solvers.reports.subject import Files
from solvers.search.records import Drawing
from solvers.search.result import Json

_LARGEST_DRAWN = 160  # cells of a side


def _shown(grid: Grid | None) -> Shown | None:
    is_drawn = grid is not None and 0 < max(grid.rows, grid.columns) <= _LARGEST_DRAWN
    return Shown(grid.title, grid.symbols) if grid and is_drawn else None


class CustomView(PlainView[Custom]):
    def drawing_of_the_start(self) -> Drawing | None:
        return self.problem.about.drawing

    def draw(self, shown: list[view.Shown]) -> Json:
        """Where the states have no drawing, the level's file is drawn."""
        drawn, level = super().draw(shown), _shown(self.problem.shared_layout)
        if not level or self.start.drawing:
            return drawn
        colours = Colours([level])
        picture = StatePainter([level], colours).image(level)
        self.files |= {"level.png": png(picture), "thumbnail.png": thumbnail(picture)}
        return drawn | {"level_key": colours.key}


def draw_edit(sides: tuple[Side, Side], files: Files) -> Edit | None:
    before, after = grids = [Grid.from_json(side.layout) if side.layout else None for side in sides]
    levels = [level for level in map(_shown, grids) if level]
    if not before or not after or len(levels) < 2:
        return None
    cells = itertools.product(range(max(before.rows, after.rows)), range(max(before.columns, after.columns)))
    changed = [cell for cell in cells if before[cell] - {" "} != after[cell] - {" "}]
    painter = StatePainter(levels, Colours(levels))
    pictures = (png(painter.ringed(level, changed)) for level in levels)
    return Edit(
        [Drawn(add_picture(files, when, picture)) for when, picture in zip(("before", "after"), pictures)], changed
    )
