"""A maze that is drawn larger than a pixel a cell: read on its lattice where it has one, and else on its pixels."""

from dataclasses import replace

import numpy as np
from PIL import Image

from solvers.formats.entries import Backdrop, MazeDraft
from solvers.formats.hints import Hints
from solvers.formats.meaning.fences import fenced_maze
from solvers.formats.meaning.mazes import within, without_paper
from solvers.formats.meaning.outline import border_of
from solvers.formats.pictures.by_pixel import HOW_TO_MARK, as_a_grid, whole_picture
from solvers.formats.pictures.figure import figure_of, lettering, nearest, without_seams
from solvers.formats.pictures.ink import Ink, ink_of
from solvers.formats.pictures.lattice import Axis, Finder, Lattice
from solvers.formats.pictures.markers import HALF_DARK
from solvers.formats.pictures.pixels import straightened
from solvers.formats.refusals import NoProblem, needs_option
from solvers.maze.model import Terrain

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
        ink = _with_dark_walls(ink_of(straightened(picture, turn), hints), hints)
        backdrop = replace(backdrop, turn=turn)
    if lattice := _lattice_of(ink, hints.cell):
        return _on_lattice(ink, lattice, backdrop, hints)
    return _on_pixels(ink, backdrop, hints).choosing("The picture has no grid, so a pixel is a cell.")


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
    whole = slice(0, ink.darkness.shape[0]), slice(0, ink.darkness.shape[1])
    if ink.ruled_every and not pitch:
        return _ruled(whole, ink.ruled_every)
    box, came_close = whole, False
    for least in (HALF_DARK,) if ink.is_crisp else (HALF_DARK, _FAINTLY_DARK):
        dark = without_seams(ink.darkness >= least) | (False if ink.costs is None else ink.costs > 0)
        figure = figure_of(dark, ink.markers.ends)
        if figure and figure.is_framed:
            box, walls = figure.box, figure.walls[figure.box]
            finder = Finder(walls, ink.darkness[box], ink.hidden[box], pitch)
            lattice = finder.in_a_frame(thin_only=least != HALF_DARK) or _past_letters(ink, box, walls, pitch)
            if lattice:
                return lattice.moved(box[0].start, box[1].start)
            came_close |= finder.came_close
        elif least == HALF_DARK and (lattice := Finder(dark, ink.darkness, ink.hidden, pitch).on_open_ground()):
            return lattice
        came_close |= bool(
            figure and not ink.is_crisp and figure.is_square_cut and figure.has_passages and ink.is_clear
        )
    if came_close and not pitch:
        raise needs_option(
            "the picture seems to be drawn on a grid, but its cells cannot be made out. Give a sharper one, or add "
            "cell=N for the pixels to a block; cell=1 solves it on its pixels."
        )
    return _ruled(box, pitch) if pitch else None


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
    # A marker that stands before a door only shows which door is which. Further off, it makes the margin ground.
    is_open = lattice.share_of(ink.dark) < 0.5
    outside = [lattice.nearest_cell(end) for end in ink.markers.ends if lattice.distance_to(end)]
    are_at_doors = all(lattice.distance_to(end) <= _NEAR_A_DOOR for end in ink.markers.ends)
    if lattice.fences:
        draft = fenced_maze(*lattice.fences, "Read as a picture of walls between cells.", is_open)
        if not set(outside) <= set(draft.doors):
            raise needs_option("a marker lies outside the maze, and before no door. Move it, or add cell=1.")
    else:
        if not are_at_doors or not all(is_open[cell] for cell in outside):
            height, width = ink.darkness.shape
            lattice = Lattice(lattice.rows.reaching(0, height), lattice.columns.reaching(0, width))
            is_open = lattice.share_of(ink.dark) < 0.5
        paid = None if ink.costs is None else lattice.sample(ink.costs)
        terrain = Terrain.of(is_open if paid is None else np.where(paid > 0, paid, is_open))
        draft = MazeDraft(terrain, ("Read as a picture of blocks.",))
    rows, columns = lattice.rows, lattice.columns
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
    """Within the outer wall, whatever its shape."""
    figure = figure_of(ink.dark, ink.markers.ends) if ink.is_clear and ink.costs is None else None
    is_plain_grid = figure and ink.is_crisp and figure.is_framed and (figure.walls == ink.dark).all()
    if figure and not is_plain_grid and figure.has_passages:
        doors = figure.doors()
        if doors is not None and len(doors) <= _MOST_DOORS:
            middle = np.mean([(side.start, side.stop - 1) for side in figure.box], axis=1)
            centre = nearest(np.argwhere(figure.inside & ~figure.walls), middle)
            draft = replace(whole_picture(ink, figure.walls, backdrop), doors=tuple(doors), centre=centre)
            return within(draft, figure.inside, hints.has_placed_end)
    is_marked = len(ink.markers.starts) == 1 and ink.markers.goals and ink.is_clear
    if not (hints.cell or hints.has_placed_end or is_marked or (ink.is_crisp and ink.dark.any())):
        raise NoProblem("the picture shows no maze. One has dark walls on light paper, and an outer wall or a grid.")
    return as_a_grid(ink, backdrop, hints.has_placed_end)
