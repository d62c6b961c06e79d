"""Random mazes in random hands read back as the same maze, or are refused. Never as another."""

import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from solvers.formats.entries import Entry
from tests.formats import drawing
from tests.support import read

WALLS = "#█X*%@+=W1■▓O&H🧱"
FLOORS = ". -_0o·⬜~"
MARKS = ["SE", "SG", "AB", "se", "SF", "ST", "@>", "PG", "S$", "23", "S!"]
TITLES = [[], [], ["Floor plan"], ["Maze 7", ""], ["Level 2: the cellar", "======"], ["", ""]]


def text_case(chance):
    is_open = drawing.carved(chance, chance.randint(2, 9), chance.randint(2, 9), chance.choice([0, 0, 0.3]))
    wall, floor, marks = chance.choice(WALLS), chance.choice(FLOORS), chance.choice([*MARKS, None, None, None])
    separator = chance.choice(["", "", "", " ", ",", ";", "\t", ", "])
    if marks == "23" or chance.random() < 0.1:
        wall, floor = "10"
    if chance.random() < 0.05:
        return zero_walls_case(chance)
    if marks and wall in marks:
        return text_case(chance)
    ends = (
        drawing.two_cells(chance, is_open) if marks and chance.random() < 0.7 else drawing.with_doors(chance, is_open)
    )
    if chance.random() < 0.2:
        is_open[2 * chance.randint(1, len(is_open) // 2 - 1)] = False
    cells = np.where(is_open, floor, wall).astype(object)
    for end, mark in zip(ends, marks or ""):
        cells[end] = mark
    margin = chance.choice([0, 0, 0, 1, 2])
    if margin and chance.random() < 0.3:
        cells = np.pad(cells, margin, constant_values=floor)
    elif margin:
        cells = np.pad(cells, [[chance.randint(0, margin) for _ in "ab"] for _ in "ab"], constant_values=" ")
    blank = "" if separator.strip(" ") else " "
    lines = [separator.join(cell.replace(" ", blank) for cell in row) for row in cells]
    lines = chance.choice(TITLES) + [line.rstrip(" ") for line in lines] if chance.random() < 0.5 else lines
    return chance.choice(["\n", "\r\n"]).join(lines) + chance.choice(["", "\n", "\n\n"]), is_open, ends


def zero_walls_case(chance):
    is_open = drawing.carved(chance, chance.randint(3, 9), chance.randint(3, 9))
    cells, ends = is_open.astype(int), chance.choice([drawing.two_cells, drawing.with_doors])(chance, is_open)
    cells[tuple(np.transpose(ends))] = (2, 3) if ends[0][0] or chance.random() < 0.5 else 1
    return "\n".join(",".join(map(str, row)) for row in cells), is_open, ends


def assert_same_or_refused(data, is_open, ends, fenced=False):
    """Whether it was read."""
    items = read(data)
    if not all(isinstance(item, Entry) for item in items):
        assert not any(isinstance(item, Entry) for item in items) and len(items[0].message) > 30
        return False
    maze = items[0].problem
    if fenced:
        is_open = is_open[1:-1, 1:-1]
        ends = [(min(max(row - 1, 0), len(is_open) - 1) // 2, column // 2) for row, column in ends]
    found = drawing.blocks_of(maze) if fenced else maze.terrain.open
    assert found.tolist() == is_open.tolist() and [maze.start, *maze.goals] == list(ends)
    return True


def test_grids_of_any_symbols():
    assert sum(assert_same_or_refused(*text_case(random.Random(seed))) for seed in range(1500)) > 1350


def drawing_case(chance):
    is_open = drawing.carved(chance, chance.randint(3, 9), chance.randint(3, 9), chance.choice([0, 0.2]))
    ends = (
        drawing.with_doors(chance, is_open) if chance.random() < 0.5 else [(1, 1), tuple(np.subtract(is_open.shape, 2))]
    )
    hand = chance.choice([drawing.with_posts, drawing.with_underscores, drawing.with_boxes])
    style = {
        drawing.with_posts: (chance.choice("+o"), chance.randint(1, 4)),
        drawing.with_underscores: (chance.randint(1, 3), chance.random() < 0.5),
        drawing.with_boxes: (chance.randint(1, 3), chance.random() < 0.5),
    }[hand]
    indent = " " * chance.choice([0, 0, 1, 4])
    lines = [chance.choice([str, str.rstrip])(indent + line) for line in hand(is_open, *style)]
    return "\n".join(chance.choice(TITLES) + lines), is_open, ends, True


def test_walls_between_cells_in_any_hand():
    assert all(assert_same_or_refused(*drawing_case(random.Random(seed))) for seed in range(400))


def picture_case(chance, is_worn):
    is_open = drawing.carved(chance, chance.randint(4, 14), chance.randint(4, 14), chance.choice([0, 0, 0.2]))
    fenced = chance.random() < 0.5
    passage = chance.randint(9 if is_worn or fenced else 1, 22)
    wall = chance.randint(1 + is_worn, passage // 3) if fenced else passage
    dots = []
    if chance.random() < 0.4:
        ends = drawing.two_cells(chance, is_open)
        dots = list(zip(ends, chance.choice([("#00b020", "#e01010"), ("lime", "red")])))
    else:
        ends = drawing.with_doors(chance, is_open)
    colours = chance.choice([("black", "white"), ("black", "white"), ("#303030", "#f4f0e0"), ("navy", "white")])
    margin = chance.choice([0, 3, 40, 55])
    image = drawing.painted(is_open, passage, wall, margin, colours, dots)
    if margin >= 40 and passage > 3 and chance.random() < 0.5:
        ImageDraw.Draw(image).text((margin, 8), "Maze of the week", colours[0], font_size=chance.choice([11, 20]))
    if not is_worn:
        return drawing.saved(image, chance.choice(["PNG", "BMP", "PPM"])), is_open, ends, fenced
    scale, how = chance.uniform(0.7, 2), chance.choice([Image.NEAREST, Image.BILINEAR, Image.LANCZOS])
    image = image.resize((round(image.width * scale), round(image.height * scale)), how)
    if margin >= 40 and chance.random() < 0.3:
        image = image.rotate(chance.uniform(-4, 4), Image.BICUBIC, fillcolor=colours[1])
    if chance.random() < 0.3:
        image = image.filter(ImageFilter.GaussianBlur(chance.uniform(0.3, 1.1)))
    return drawing.saved(image, chance.choice(["PNG", "JPEG"]), quality=chance.randint(55, 95)), is_open, ends, fenced


@pytest.mark.parametrize(("is_worn", "least"), [(False, 120), (True, 110)])
def test_pictures_at_any_scale(is_worn, least):
    assert sum(assert_same_or_refused(*picture_case(random.Random(seed), is_worn)) for seed in range(120)) >= least
