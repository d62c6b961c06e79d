import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import solvers
from solvers.kinds.reading.shared_options import parse_shared
from tests.formats import drawing
from tests.formats.drawing import saved
from tests.formats.test_random_mazes import assert_same_or_refused
from tests.support import entry_of, problem_of, read, rejection_of

OPEN = np.array([[1, 0, 1, 1], [1, 1, 1, 0], [0, 0, 1, 1]], bool)
BLOCKS = drawing.carved(random.Random(3), 7, 9)
DOORS = drawing.with_doors(random.Random(4), BLOCKS)


def coloured(light, dark):
    return Image.fromarray(np.where(OPEN[..., None], light, dark).astype(np.uint8))


def paletted(colours):
    image = Image.fromarray((~OPEN).astype(np.uint8), "P")
    image.putpalette(colours)
    return image


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6  # shown a quarter turn clockwise
    return saved(Image.fromarray(np.rot90(OPEN)), exif=exif)


PICTURES = {
    "one bit": saved(Image.fromarray(OPEN)),
    "bmp": saved(coloured([250, 240, 200], [20, 20, 90]), "BMP"),
    "two dark greys": saved(coloured([90] * 3, [10] * 3), "GIF"),
    "white first in the palette": saved(paletted([255] * 3 + [0] * 3)),
    "clear paper": saved(coloured([0, 0, 0, 0], [0, 0, 0, 255])),
    "clear walls": saved(paletted([255] * 3 + [0] * 3), "GIF", transparency=1),
    "grey walls on clear paper": saved(coloured([0, 0, 0, 0], [160, 160, 160, 255])),
    "sixteen bits, dim": saved(Image.fromarray(OPEN.astype(np.uint16))),
    "sixteen bits": saved(Image.fromarray(np.where(OPEN, 60000, 9000).astype(np.uint16))),
    "sixteen bits, clear paper": saved(Image.fromarray(np.where(OPEN, 0, 9000).astype(np.uint16)), transparency=0),
    "turned by its EXIF": turned(),
    "plain PGM": b"P2\n# by hand\n4 3\n15\n" + " ".join(map(str, 15 * OPEN.ravel())).encode() + b"\n",
}


@pytest.mark.parametrize("name", PICTURES)
def test_light_is_open_whatever_the_palette(name):
    assert problem_of(PICTURES[name]).terrain.open.tolist() == OPEN.tolist()


@pytest.mark.parametrize("format", ["PNG", "BMP", "GIF", "JPEG"])
def test_a_cut_off_or_huge_picture_is_refused(format):
    whole = saved(Image.fromarray(np.random.RandomState(1).rand(60, 60) < 0.5).convert("L"), format)
    assert {"cut off" in read(whole[:length])[0].message for length in (30, len(whole) // 2)} == {True}
    assert "limit of 4096×4096" in rejection_of(saved(Image.new("L", (4097, 2)), format))
    assert "limit of 8192×8192" in rejection_of(saved(Image.new("L", (8193, 2)), format))


def in_a_window(image):
    window = ImageOps.expand(ImageOps.expand(image, 2, "black"), (30, 60, 30, 30), "#dddddd")
    ImageDraw.Draw(window).rectangle((0, 0, window.width, 24), "#202020")
    return window


def shaded(image):
    light = np.linspace(0.6, 1, image.width)[None, :, None]
    noise = np.random.RandomState(1).normal(0, 5, (image.height, image.width, 1))
    return Image.fromarray((np.asarray(image) * light + noise).clip(0, 255).astype(np.uint8))


def lettered(image):
    ImageDraw.Draw(image).text((30 + 22 * (DOORS[0][1] // 2) + 8, 34), "S", "black", font_size=14)
    return image


def with_a_red_line(image):
    ImageDraw.Draw(image).line([(42, 42), (42, 130), (130, 130)], "red", 1)
    return Image.composite(image, drawing.painted(BLOCKS, 20, 2, 30), drawing.painted(BLOCKS, 20, 2, 30).convert("1"))


def with_a_thick_frame(image):
    inner = image.crop((30, 30, image.width - 30, image.height - 30))
    return ImageOps.expand(Image.fromarray(np.pad(inner, ((4, 4), (4, 4), (0, 0)), "edge")), 20, "white")


@pytest.mark.parametrize(
    "change", [in_a_window, shaded, lettered, with_a_red_line, with_a_thick_frame, ImageOps.invert]
)
def test_what_surrounds_a_maze_or_is_drawn_on_it_makes_no_difference(change):
    assert assert_same_or_refused(saved(change(drawing.painted(BLOCKS, 20, 2, 30))), BLOCKS, DOORS, fenced=True)


@pytest.mark.parametrize("line", ["white", "#c0c0c0", "black"])
def test_blocks_on_ruled_paper(line):
    image = drawing.painted(BLOCKS, 20, 20)
    for place in range(0, image.width + 1, 20):
        ImageDraw.Draw(image).line([(place, 0), (place, image.height)], line)
        ImageDraw.Draw(image).line([(0, place), (image.width, place)], line)
    assert assert_same_or_refused(saved(image), BLOCKS, DOORS)


FIELD = np.random.RandomState(5).rand(9, 12) > 0.25
FIELD[1, 1] = FIELD[7, 10] = True


@pytest.mark.parametrize("line", ["#c8c8c8", "black"])
@pytest.mark.parametrize("ends", [("lime", "red"), ("lightgreen", "lightpink")])
def test_ruled_ground_needs_no_outer_wall(line, ends):
    image = drawing.painted(FIELD, 20, 20, dots=zip([(1, 1), (7, 10)], ends))
    for place in range(0, image.width, 20):
        ImageDraw.Draw(image).line([(place, 0), (place, image.height)], line)
        ImageDraw.Draw(image).line([(0, place), (image.width, place)], line)
    assert assert_same_or_refused(saved(image), FIELD, [(1, 1), (7, 10)])


def test_a_plot_with_its_axes_and_a_key():
    from matplotlib.figure import Figure

    figure, file = Figure(), io.BytesIO()
    axes = figure.add_subplot()
    axes.imshow(~BLOCKS, cmap="binary")
    axes.scatter([1], [1], color="green", label="Start")
    axes.scatter([17], [13], color="red", label="Goal")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(file, bbox_inches="tight")
    assert assert_same_or_refused(file.getvalue(), BLOCKS, [(1, 1), (13, 17)])


def test_what_a_picture_leaves_open_is_refused_and_not_assumed():
    assert "where that grid ends" in rejection_of(saved(drawing.painted(FIELD, 20, 20, 33)))
    closed = drawing.carved(random.Random(1), 6, 6)
    assert "cell 1,2 and 4,3" in rejection_of(
        saved(drawing.painted(closed, 20, 2, 9, dots=[((3, 5), "black"), ((9, 7), "gold")]))
    )


def test_ends_given_as_pixels_keep_the_pixels_unless_cell_is_given():
    def maze(options):
        return read(saved(drawing.painted(BLOCKS, 4, 4, 8)), shared=parse_shared(options))[0].problem

    (top, left), (bottom, right) = DOORS
    in_pixels = maze(f"start={8 + 4 * top},{8 + 4 * left} goal={11 + 4 * bottom},{8 + 4 * right}")
    in_cells = maze(f"cell=4 start={top},{left} goal={bottom},{right}")
    assert in_cells == maze("") and in_pixels.size == "76×92"
    assert solvers.solve(in_pixels).cost > 2 * solvers.solve(in_cells).cost  # and not round by the margin


def test_colours_can_be_named():
    colours = np.array([(250, 250, 250), (200, 200, 0), (0, 0, 250), (255, 0, 255), (0, 255, 255)], np.uint8)
    image = Image.fromarray(colours[np.array([[3, 1, 0, 4], [0, 2, 0, 1]])])
    options = 'wall="#c8c800" costs=#0000fa:5 start=#ff00ff goal=#00ffff'
    (entry,) = read(saved(image.resize((40, 20), Image.NEAREST)), shared=parse_shared(f"{options} cell=10"))
    assert solvers.solve(entry.problem).cost == 9


def rings(gaps):
    image = Image.new("L", (600, 600), 255)
    for ring, gap in enumerate(gaps):
        ImageDraw.Draw(image).arc((40 + 60 * ring, 40 + 60 * ring, 560 - 60 * ring, 560 - 60 * ring), *gap, 0, 6)
    return saved(image.resize((300, 300), Image.LANCZOS))


def test_a_round_maze_runs_on_pixels_from_its_door_to_its_centre():
    entry = entry_of(rings([(50, 40), (230, 215), (60, 30)]))
    assert np.abs(np.subtract(entry.problem.goals[0], 130)).max() <= 1 and min(entry.problem.start) > 210
    assert solvers.solve(entry.problem).cost > 700  # twice half way round
    assert solvers.solve(problem_of(rings([(50, 40), (0, 360), (60, 30)]))).status == "unsolvable"


def test_a_picture_of_something_else_is_refused_and_a_maze_is_told_how_to_mark_it():
    clouds = Image.fromarray(np.random.RandomState(2).randint(0, 255, (9, 12, 3), np.uint8)).resize((240, 180))
    words = Image.new("L", (300, 120), 255)
    ImageDraw.Draw(words).text((10, 10), "Homework 3\nis due on Friday", 0, font_size=30)
    for image in (clouds, words, Image.new("L", (50, 50), 255)):
        assert "shows no maze" in rejection_of(saved(image, "JPEG"))
    assert "green dot" in rejection_of(saved(drawing.painted(drawing.carved(random.Random(1), 4, 4), 8, 8)))


def test_a_windows_bars_are_no_part_of_the_maze():
    is_open = drawing.carved(random.Random(3), 15, 15)
    pixels = np.full((1880, 1550, 3), 255, np.uint8)
    pixels[:48], pixels[-2:] = 240, 64
    pixels[48:1598] = np.where(np.kron(is_open, np.ones((50, 50)))[..., None], 255, 64)
    pixels[98:148, :50], pixels[898:948, 750:800] = (110, 250, 75), (235, 50, 35)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    is_open[1, 0] = True
    assert np.array_equal(problem_of(file.getvalue()).terrain.open, is_open)
