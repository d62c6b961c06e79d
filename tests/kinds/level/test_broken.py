"""Levels are broken at random, and every piece of advice is followed. None may pass that cannot be won."""

import json
import random
import re
from dataclasses import dataclass

import pytest

import solvers
from solvers.formats.entries import Entry
from solvers.kinds.reading.shared_options import parse_shared
from tests.formats.tiled_maps import objects, tiles
from tests.support import read

ROWS, COLUMNS, COLOURS = 5, 9, ("red", "blue")
INSIDE = [(row, column) for row in range(1, ROWS - 1) for column in range(1, COLUMNS - 1)]
PAIRED = "keys=Key.red:Door.red,Key.blue:Door.blue"


@dataclass
class Game:
    walls: set
    things: dict  # by cell: Start, Exit, Key or Door, and a colour or None

    def can_be_won(self):
        """A key opens the doors of its colour."""
        reached = {cell for cell, (name, _) in self.things.items() if name == "Start"}
        while True:
            met = [self.things[cell] for cell in reached if cell in self.things]
            beside = {(r + down, c + right) for r, c in reached for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))}
            shut = {
                cell for cell, (name, colour) in self.things.items() if name == "Door" and ("Key", colour) not in met
            }
            if not (new := beside - self.walls - shut - reached):
                return ("Exit", None) in met
            reached |= new


def new_game(chance):
    """Three rooms in a row, each with the key to the next."""
    walls = {(row, column) for row in range(ROWS) for column in range(COLUMNS) if (row, column) not in INSIDE}
    walls |= {(row, column) for row in range(ROWS) for column in (3, 6)}
    colours = [chance.choice(COLOURS) for _ in range(2)]
    start, first_key = chance.sample([cell for cell in INSIDE if cell[1] < 3], 2)
    things = {start: ("Start", None), first_key: ("Key", colours[0]), (chance.randint(1, 3), 7): ("Exit", None)}
    things[chance.randint(1, 3), chance.randint(4, 5)] = "Key", colours[1]
    things |= {(chance.randint(1, 3), column): ("Door", colour) for column, colour in zip((3, 6), colours)}
    return Game(walls - things.keys(), things)


def edit(game, chance):
    free = chance.choice([cell for cell in INSIDE if cell not in game.walls and cell not in game.things])
    cell = chance.choice([cell for cell, (name, _) in game.things.items() if name != "Start"])
    how = chance.choice(("wall", "move", "change", "delete"))
    if how == "wall":
        game.walls.add(free)
    elif how == "move":
        game.things[free] = game.things.pop(cell)
    elif how == "delete":
        del game.things[cell]
    elif game.things[cell][0] == "Exit":
        game.things[cell] = chance.choice(("Key", "Door")), "green"
    else:
        game.things[cell] = game.things[cell][0], chance.choice((*COLOURS, "green", None))


def as_text(game, wall="#", floor="."):
    def symbol(cell):
        name, colour = game.things.get(cell, ("", None))
        letter = {"red": "r", "blue": "u", "green": "n", None: "k"}[colour]
        return {"Key": letter, "Door": letter.upper(), "": wall if cell in game.walls else floor}.get(name, name[:1])

    return "\n".join("".join(symbol((row, column)) for column in range(COLUMNS)) for row in range(ROWS))


def as_digits(game):
    return as_text(game, "1", "0").replace("N", "2")


def as_tiled(game):
    things = []
    for (row, column), (name, colour) in game.things.items():
        properties = f'<properties><property name="colour" value="{colour}"/></properties>' if colour else ""
        things.append(f'<object name="{name}" x="{10 * column + 5}" y="{10 * row + 5}">{properties}<point/></object>')
    walls = tiles("Walls", as_text(Game(game.walls, {}), "1"))
    return f'<map width="{COLUMNS}" height="{ROWS}" tilewidth="10" tileheight="10">{walls}{objects(*things)}</map>'


def as_ldtk(game):
    size = {"__cWid": COLUMNS, "__cHei": ROWS, "__gridSize": 16}
    entities = [
        {"__identifier": name, "__grid": [column, row], "fieldInstances": [{"__identifier": "hue", "__value": colour}]}
        for (row, column), (name, colour) in game.things.items()
    ]
    cells = [int((row, column) in game.walls) for row in range(ROWS) for column in range(COLUMNS)]
    layers = [
        size | {"__identifier": "Things", "__type": "Entities", "entityInstances": entities},
        size | {"__identifier": "Walls", "__type": "IntGrid", "intGridCsv": cells},
    ]
    return json.dumps({"levels": [{"identifier": "One", "layerInstances": layers}]})


def passes(content, options, depth=0):
    """With these options, or with any that the messages lead to. A value in capitals is for the user to fill in."""
    (item,) = read(content, shared=options)
    if isinstance(item, Entry) and not item.doubts:
        return solvers.solve(item.problem).status == "solved"
    said = " ".join(item.doubts) if isinstance(item, Entry) else item.message
    advice = [one for one in re.findall(r"(?:\b[a-z]+=[^\s]*[^\s.,;] ?)+", said) if not re.search("=[A-Z]{3}", one)]
    return depth < 3 and any(passes(content, options | parse_shared(one), depth + 1) for one in advice)


@pytest.mark.parametrize(
    ("written", "rules"),
    [
        (as_text, "keys=r:R,u:U"),
        (as_text, "keys=letters"),
        (as_text, "keys=r:R,u:U wall=#"),
        (as_digits, "keys=r:R,u:U"),
        (as_tiled, PAIRED),
        (as_tiled, "keys=Key:Door"),
        (as_ldtk, PAIRED),
        (as_ldtk, "keys=Key:Door"),
    ],
)
def test_no_level_passes_that_cannot_be_won(written, rules):
    chance, options, outcomes = random.Random(36), parse_shared(f"{rules} expect=solvable"), []
    for _ in range(150):
        game = new_game(chance)
        if rules != "keys=Key:Door":
            assert passes(written(game), options), written(game)
        for _ in range(chance.randint(1, 2)):
            edit(game, chance)
        outcomes.append((game.can_be_won(), passes(written(game), options)))
        assert outcomes[-1] != (False, True), written(game)
    assert outcomes.count((False, False)) > 40 and outcomes.count((True, True)) > 20
