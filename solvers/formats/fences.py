"""A maze whose walls are drawn between its cells, with +--+ or o---o and |, as in micromouse contests."""

import re

import numpy as np

from solvers.formats.entries import MazeDraft
from solvers.formats.marks import MARKS, among, as_characters, cells_where, check_symbols, marked_ends
from solvers.formats.text import Line, title_notes
from solvers.maze.model import FENCE_BELOW, FENCE_RIGHT, Terrain, check_shape
from solvers.search.errors import InputError

_POSTS = "+oO"
_DRAWING = re.compile(f"[{_POSTS}| -]")


def first_fence(lines: list[Line]) -> int | None:
    """The place of the drawing's top line, below any titles."""
    for place, line in enumerate(lines[:20]):
        text = line.text.strip(' \t"')
        if re.search(f"[{_POSTS}]-+[{_POSTS}]", text) and 2 * len(_DRAWING.findall(text)) > len(text):
            return place
    return None


def read_fences(lines: list[Line]) -> MazeDraft:
    top = first_fence(lines)
    if top is None:
        raise InputError("there is no drawing of +--+ and | here.")
    titles = [line for line in lines[:top] if not line.is_empty]
    if titles and re.match(r"\s*\|", titles[-1].text):
        raise InputError("the drawing must begin with a line of +--+. Add or mend its top wall.", titles[0].number)
    last = max(place for place, line in enumerate(lines) if not line.is_empty)
    body = [Line(line.number, line.text.rstrip(" \t,;").strip('"')) for line in lines[top : last + 1]]
    if not any(line.text for line in body[1::2]) and any("|" in line.text for line in body):
        body = body[::2]
    posts = [match.start() for match in re.finditer(f"[{_POSTS}]", body[0].text)]
    check_shape(len(body) // 2, len(posts) - 1)
    if (longest := max(body, key=lambda line: len(line.text))).text[posts[-1] + 1 :]:
        raise InputError("this line reaches past the last post of the top line. Line the drawing up.", longest.number)
    characters = as_characters([line.text for line in body])
    is_post = np.isin(np.arange(characters.shape[1]), posts)
    between = ~is_post & (np.arange(characters.shape[1]) > posts[0])
    mend = "Lines of +--+ and lines of | take turns, lined up, with only S, G or E inside a cell."
    check_symbols(characters[:, : posts[0]], body, " \t", mend)
    check_symbols(characters[::2, is_post], body[::2], _POSTS + "-| ", mend)
    check_symbols(characters[::2, between], body[::2], "- ", mend)
    check_symbols(characters[1::2, is_post], body[1::2], "| ", mend)
    check_symbols(characters[1::2, between], body[1::2], MARKS + " ", mend)
    if len(body) % 2 == 0:
        raise InputError("the drawing must end with a line of +--+. Add its bottom wall.", body[-1].number)

    for above, line, below in zip(body[::2], body[1::2], body[2::2]):
        if not line.text and " " not in above.text.strip() + below.text.strip():
            raise InputError("another drawing begins below this empty line. Keep one maze to a file.", line.number)

    inside = np.where(between, characters, 0)
    flat = np.maximum.reduceat(inside[::2], posts[:-1], axis=1) == ord("-")
    upright = among(characters[1::2, is_post], "|")
    features = np.zeros((len(upright), len(posts) - 1), np.uint8)
    features[:, :-1][upright[:, 1:-1]] |= FENCE_RIGHT
    features[:-1][flat[1:-1]] |= FENCE_BELOW
    doors = np.zeros(features.shape, np.bool_)
    for edge in (0, -1):
        doors[edge] |= ~flat[edge]
        doors[:, edge] |= ~upright[:, edge]
    start, goals = marked_ends(np.maximum.reduceat(inside[1::2], posts[:-1], axis=1), body[1::2])
    notes = ("Read as a drawing of walls between cells; the cost counts cells.", *title_notes(titles))
    terrain = Terrain.of(np.ones(features.shape, np.bool_), features)
    return MazeDraft(terrain, notes, start, goals, body[0].number, doors=tuple(cells_where(doors)))
