"""A maze that is drawn larger than a pixel a cell: read on its lattice where it has one, and else on its pixels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from solvers.formats.entries import Backdrop
from solvers.formats.outline import border_of, box_of, makes_frame, openings_of, regions_of
from solvers.formats.pictures.figure import Figure, figure_of, lettering, nearest
from solvers.formats.pictures.ink import Ink, ink_of
from solvers.formats.pictures.lattice import Axis, Finder, Lattice
from solvers.formats.pictures.markers import HALF_DARK, Point
from solvers.formats.pictures.pixels import straightened
from solvers.formats.pictures.ruling import ruled_lattice
from solvers.formats.pictures.widths import without_seams
from solvers.formats.refusals import SAY_WHAT_IT_IS, NoProblem, needs_option
from solvers.kinds.hints import Hints
from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.fences import fenced_maze
from solvers.kinds.maze.reading.mazes import within, without_paper
from solvers.kinds.maze.reading.pictures.by_pixel import (
    HOW_TO_MARK,
    as_a_grid,
    check_one_start,
    whole_picture,
)
from solvers.runtime.errors import InputError, Mend

_FAINTLY_DARK = 64  # a hairline that blur has spread over two pixels
_MOST_DOORS = 8
_NEAR_A_DOOR = 3  # cells


def read_drawn(picture: Image.Image, ink: Ink, backdrop: Backdrop, hints: Hints) -> MazeDraft:
    if hints.cell == 1:
        return _on_pixels(ink, backdrop, hints)
    if hints.has_placed_end and hints.cell is None:
        return _on_pixels(ink, backdrop, hints).choosing("The ends were given as pixels, so a pixel is a cell.")
    ink = _with_dark_walls(ink, hints)
    figure = figure_of(ink.darkness >= _FAINTLY_DARK, ink.markers.ends)
    if figure and (turn := figure.turn):
        picture = straightened(picture, turn)
        backdrop = replace(backdrop, turn=turn)
        ink = _with_dark_walls(ink_of(picture, hints), hints)
    saturation = np.asarray(picture.convert("RGB").convert("HSV").getchannel("S"))
    written = (ink.dark | (saturation > 100)) & ~ink.hidden
    if lattice := _lattice_of(ink, hints.cell):
        draft = _on_lattice(ink, lattice, backdrop, hints)
        _refuse_what_was_not_understood(draft, lattice.share_of(written), hints)
        return draft.doubting(*_ink_in_open_cells(draft, ink, lattice, hints))
    return _on_pixels(ink, backdrop, hints).choosing("The picture has no grid, so a pixel is a cell.")


def _refuse_what_was_not_understood(draft: MazeDraft, written: np.ndarray, hints: Hints) -> None:
    """`written` is how much of each cell is ink or colour."""
    terrain = draft.terrain
    if written.shape != terrain.open.shape or hints.named or hints.has_placed_end:
        return
    marked = np.argwhere((written > 0.03) & terrain.open)
    if len(draft.ends) < 2 and len(draft.doors) != 2 and 0 < len(marked) <= 4:
        cells = " and ".join(f"{row},{column}" for row, column in marked.tolist())
        raise needs_option(
            f"something is drawn in the cell {cells}, but no green and red dots tell the ends. {HOW_TO_MARK}, or add "
            f"cell={draft.backdrop.pitch[0] if draft.backdrop else 1:.3g} start=ROW,COLUMN goal=ROW,COLUMN."
        )
    if len(draft.ends) > 1 and not terrain.fenced and len(openings_of(terrain.open)) > 3 and makes_frame(~terrain.open):
        dark = ~terrain.open
        dark[tuple(np.transpose(draft.ends))] = True
        if regions_of(dark).max() == 1:
            mends = Mend("they are light", "wall=#ffffff"), Mend("they are dark", "wall=#000000")
            raise needs_option("the dark cells join the ends, so either may be the walls.", None, *mends)


def _ink_in_open_cells(draft: MazeDraft, ink: Ink, lattice: Lattice, hints: Hints) -> list[str]:
    """A bar across a corridor may be a door."""
    inked = lattice.share_of(ink.dark)[draft.corner[0] :, draft.corner[1] :]
    is_open = draft.terrain.open[: inked.shape[0], : inked.shape[1]]
    found = map(tuple, np.argwhere((inked[: is_open.shape[0], : is_open.shape[1]] > 0.1) & is_open).tolist())
    cell = next((cell for cell in found if cell not in (*draft.ends, *draft.doors)), None)
    if cell is None or hints.ignores_all:
        return []
    return [f"Something is drawn in the cell {cell[0]},{cell[1]}, which became ground. {SAY_WHAT_IT_IS}"]


def _with_dark_walls(ink: Ink, hints: Hints) -> Ink:
    """Thin light lines on dark paper are walls, as on a blackboard."""
    if hints.named or not border_of(ink.dark).all():
        return ink
    light = ~ink.dark & ~ink.hidden
    figure = figure_of(light, ink.markers.ends)
    if not figure or not figure.is_framed or light[figure.box].mean() > 1 / 3:
        return ink
    markers = replace(ink.markers, choices=(*ink.markers.choices, "The light lines are the walls."))
    return replace(ink, darkness=(255 - ink.darkness) * ~ink.hidden, markers=markers)


def _lattice_of(ink: Ink, pitch: float | None) -> Lattice | None:
    """The grid that the maze is drawn on, from the surest sign to the weakest. `pitch` is the user's cell=N."""
    if not pitch and (lattice := _by_ruled_lines(ink)):
        return lattice
    attempt = _by_walls(ink, pitch)
    if attempt.lattice:
        return attempt.lattice
    if attempt.box == _whole(ink) and (lattice := _by_loose_blocks(ink, pitch)):
        return lattice
    if pitch:
        return _ruled(attempt.box, pitch)
    if attempt.came_close:
        raise _unclear_grid(ink.dark[attempt.box])
    return None


def _whole(ink: Ink) -> tuple[slice, slice]:
    height, width = ink.darkness.shape
    return slice(0, height), slice(0, width)


def _by_ruled_lines(ink: Ink) -> Lattice | None:
    if ink.ruled_every:
        return _ruled(_whole(ink), ink.ruled_every)
    return ruled_lattice(ink.darkness, ink.hidden)


class _Attempt(NamedTuple):
    """What came of fitting a lattice to the walls."""

    lattice: Lattice | None
    box: tuple[slice, slice]  # the maze's frame, or the whole picture if it has none
    came_close: bool = False  # no lattice fits, but the picture seems to be drawn on one


def _by_walls(ink: Ink, pitch: float | None) -> _Attempt:
    """Fit a lattice to the dark ink. In a blurred picture, then try the faint ink too."""
    box = _whole(ink)
    came_close = False
    thresholds = (HALF_DARK,) if ink.is_crisp else (HALF_DARK, _FAINTLY_DARK)
    for threshold in thresholds:
        is_faint = threshold == _FAINTLY_DARK
        dark = without_seams(ink.darkness >= threshold)
        if ink.costs is not None:
            dark = dark | (ink.costs > 0)
        figure = figure_of(dark, ink.markers.ends)
        if figure and figure.is_framed:
            box = figure.frame
            walls = figure.walls[box]
            finder = Finder(walls, ink.darkness[box], ink.hidden[box], pitch)
            lattice = finder.in_a_frame(thin_only=is_faint) or _past_letters(ink, box, walls, pitch)
            if lattice:
                return _Attempt(lattice.moved(box[0].start, box[1].start), box)
            came_close |= finder.came_close
        elif not is_faint and (lattice := Finder(dark, ink.darkness, ink.hidden, pitch).on_open_ground()):
            return _Attempt(lattice, box)
        came_close |= _is_a_blurred_grid(figure, ink)
    return _Attempt(None, box, came_close)


def _is_a_blurred_grid(figure: Figure | None, ink: Ink) -> bool:
    if figure is None or ink.is_crisp:
        return False
    return bool(figure.is_square_cut and figure.has_passages and ink.is_clear)


def _by_loose_blocks(ink: Ink, pitch: float | None) -> Lattice | None:
    """For blocks that lie on a margin of paper, with no outer wall. Only the user can say where their grid ends."""
    if not ink.is_clear or not ink.dark.any():
        return None
    inked = box_of(ink.dark | ink.hidden)
    if inked == _whole(ink):
        return None
    lattice = Finder(ink.dark[inked], ink.darkness[inked], ink.hidden[inked], pitch).on_open_ground()
    if not lattice:
        return None
    if pitch:
        return lattice.moved(inked[0].start, inked[1].start)
    if lattice.rows.pitch > 3:
        raise needs_option(
            "the picture has blocks on a grid, but no line shows where that grid ends and the paper begins. Crop "
            "it to the grid.",
            None,
            Mend("it ends at the outermost blocks", f"cell={lattice.rows.pitch:.3g}"),
        )
    return None


def _unclear_grid(dark: np.ndarray) -> InputError:
    room_sizes = np.bincount(regions_of(~dark).ravel())[1:]
    is_ruled = 2 * room_sizes.max(initial=0) < room_sizes.sum()  # on its pixels, the lines would be walls
    other_way = "" if is_ruled else "; cell=1 solves it on its pixels"
    return needs_option(
        "the picture seems to be drawn on a grid, but its cells cannot be made out. Crop or sharpen it, or add "
        f"cell=N for the pixels to a block{other_way}."
    )


def _past_letters(ink: Ink, box: tuple[slice, slice], walls: np.ndarray, pitch: float | None) -> Lattice | None:
    """The lattice without what is written in its cells, which is then rubbed out of the ink."""
    letters, size = lettering(walls)
    darkness = ink.darkness[box] * ~letters
    lattice = Finder(walls & ~letters, darkness, ink.hidden[box], pitch).in_a_frame(thin_only=False) if size else None
    if lattice is None or size >= lattice.rows.pitch:
        return None
    ink.darkness[box] = darkness
    return lattice


def _ruled(box: tuple[slice, slice], pitch: float) -> Lattice:
    rows, columns = (Axis(side.start, pitch, max(1, round((side.stop - side.start) / pitch))) for side in box)
    return Lattice(rows, columns)


def _on_lattice(ink: Ink, lattice: Lattice, backdrop: Backdrop, hints: Hints) -> MazeDraft:
    def is_near(point: Point) -> bool:
        return not lattice.fences or lattice.distance_to(point) <= _NEAR_A_DOOR

    ink.markers = ink.markers.on(lambda point: not lattice.distance_to(point), is_near)
    # A marker that stands before a door only shows which door is which. Further off, it makes the margin ground.
    is_open = lattice.share_of(ink.dark) < 0.5
    outside = [lattice.nearest_cell(end) for end in ink.markers.ends if lattice.distance_to(end)]
    are_at_doors = all(lattice.distance_to(end) <= _NEAR_A_DOOR for end in ink.markers.ends)
    if lattice.fences:
        draft = fenced_maze(*lattice.fences, "Read as a picture of walls between cells.", is_open)
        if not set(outside) <= set(draft.doors):
            raise needs_option(
                "a marker lies outside the maze, and before no door. Move it.",
                None,
                Mend("the paper is open ground", "cell=1", may_hide=True),
            )
    else:
        if not are_at_doors or not all(is_open[cell] for cell in outside):
            height, width = ink.darkness.shape
            lattice = Lattice(lattice.rows.reaching(0, height), lattice.columns.reaching(0, width))
            is_open = lattice.share_of(ink.dark) < 0.5
        paid = None if ink.costs is None else lattice.sample(ink.costs)
        terrain = Terrain.of(is_open if paid is None else np.where(paid > 0, paid, is_open))
        draft = MazeDraft(terrain, ("Read as a picture of blocks.",))
    check_one_start(ink, hints)
    rows = lattice.rows
    columns = lattice.columns
    size = f"{rows.cells}×{columns.cells} cells of about {rows.pitch:.3g} pixels"
    draft = replace(
        draft,
        start=next(map(lattice.nearest_cell, ink.markers.starts), None),
        goals=tuple(sorted(set(map(lattice.nearest_cell, ink.markers.goals)))),
        choices=(f"The picture has {size}, and the cost counts cells.", *ink.markers.choices),
        how_to_mark=HOW_TO_MARK,
        backdrop=replace(backdrop, corner=(rows.first, columns.first), pitch=(rows.pitch, columns.pitch)),
    )
    return draft if lattice.fences or ink.costs is not None else without_paper(draft, hints.has_placed_end)


def _on_pixels(ink: Ink, backdrop: Backdrop, hints: Hints) -> MazeDraft:
    """A pixel is a cell: within the outer wall if there is one, and else in the whole picture."""
    if draft := _within_the_outer_wall(ink, backdrop, hints):
        return draft
    is_told = hints.cell or hints.has_placed_end
    is_marked = len(ink.markers.starts) == 1 and ink.markers.goals and ink.is_clear
    is_a_drawing = ink.is_crisp and ink.dark.any()
    if not (is_told or is_marked or is_a_drawing):
        raise NoProblem("the picture shows no maze. One has dark walls on light paper, and an outer wall or a grid.")
    return as_a_grid(ink, backdrop, hints)


def _within_the_outer_wall(ink: Ink, backdrop: Backdrop, hints: Hints) -> MazeDraft | None:
    """Whatever its shape. None if there is no such wall, or if the picture is a plain grid and nothing else."""
    if not ink.is_clear or ink.costs is not None:
        return None
    figure = figure_of(ink.dark, ink.markers.ends)
    if figure is None:
        return None
    is_plain_grid = ink.is_crisp and figure.is_framed and (figure.walls == ink.dark).all()
    if is_plain_grid or not figure.has_passages:
        return None
    doors = figure.doors()
    if doors is None or len(doors) > _MOST_DOORS:
        return None
    middle = np.mean([(side.start, side.stop - 1) for side in figure.box], axis=1)
    centre = nearest(np.argwhere(figure.inside & ~figure.walls), middle)
    check_one_start(ink, hints)
    draft = replace(whole_picture(ink, figure.walls, backdrop), doors=tuple(doors), centre=centre)
    return within(draft, figure.inside, hints.has_placed_end)
