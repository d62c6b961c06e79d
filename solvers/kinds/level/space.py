"""A level as the shared loops see it. Each mechanic is a small rule in `result`; model.py has the same in Python."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from solvers.kinds.level.heuristics import BITS, Estimator, first_box, is_taken
from solvers.kinds.level.model import Level, LevelState
from solvers.kinds.mechanics import ROLES
from solvers.runtime.chance import scramble
from solvers.runtime.compiled import Array, compiled_class, helper, kernel, large_helper, record_type, signed
from solvers.runtime.instructions import call_address
from solvers.search.directions import NO_MOVE
from solvers.search.engine.compass import Compass, has
from solvers.search.engine.numbering import Numbering
from solvers.search.engine.space import NOWHERE

if TYPE_CHECKING:  # Numba's cache loads this module for any search, and Distances would bring SciPy with it
    from solvers.kinds.level.distances import Distances

START = 0
_ROLES = {name: number for number, name in enumerate(ROLES)}
DOT, COIN, KEY, DOOR = (_ROLES[name] for name in ("dot", "coin", "key", "door"))
# A thing's cell is where it is picked up, if it is.
_THING = record_type(cell=np.int32, role=np.int32, lock=np.int32, needs=np.int32, is_required=np.bool_)
_CELL = record_type(
    cost=np.float64,
    landing=np.int32,
    door=np.int16,
    pickup=np.int16,  # the first that lies here
    exits=np.uint8,
    is_ice=np.bool_,
    is_goal=np.bool_,
    takes_boxes=np.bool_,
    is_off_target=np.int8,
)
_FACTS = record_type(hash=np.uint64, estimate=np.float64, tree=np.float64, left=np.int32)


@compiled_class
class Map(NamedTuple):
    cells: Array
    things: Array
    offsets: Array
    first_box: int
    spends_keys: bool

    @classmethod
    def new(cls, distances: "Distances", avoids_dead_squares: bool) -> "Map":
        level, contents, numbers = distances.level, distances.contents, distances.numbers
        cells = np.zeros(distances.count, _CELL)
        cells["cost"], cells["landing"], cells["exits"] = distances.entry_costs, distances.landings, distances.exits
        cells["door"] = cells["pickup"] = NOWHERE
        cells["door"][numbers(contents.door_at)] = list(contents.door_at.values())
        cells["pickup"][numbers(contents.pickups_at)] = [found[0] for found in contents.pickups_at.values()]
        cells["is_ice"] = distances.truths(contents.ice)
        cells["is_goal"] = distances.truths(level.goals) if level.goals else True
        cells["takes_boxes"] = ~distances.truths(contents.barred_to_boxes)
        if avoids_dead_squares:
            cells["takes_boxes"] &= np.isfinite(distances.pushes)
        cells["is_off_target"] = distances.pushes > 0
        things = [
            (
                numbers(one.cells)[0] if one.is_picked_up else NOWHERE,
                _ROLES[one.role],
                one.number,
                one.needs,
                one.is_required,
            )
            for one in contents.things
        ]
        return cls(cells, np.array(things, _THING), distances.offsets, first_box(len(things)), contents.spends_keys)

    def may_pass(self, row: Array, door: int) -> bool:
        return is_taken(row, door) or _keys_held(self.things, row, self.things[door].lock) >= self.things[door].needs

    def take_all_at(self, row: Array, cell: int) -> int:
        """Give how many of them the level requires."""
        thing, required = signed(self.cells[cell].pickup), 0
        while 0 <= thing < len(self.things) and self.things[thing].cell == cell:
            role = self.things[thing].role
            if not is_taken(row, thing) and (role != DOT or _has_every_coin(self.things, row)):
                _take(row, thing)
                required += self.things[thing].is_required
            thing += 1
        return required

    def box_at(self, row: Array, cell: int) -> int:
        """Its place in the row; 0 if there is none."""
        for place in range(self.first_box, len(row)):
            if row[place] == cell:
                return place
        return 0

    def push(self, row: Array, place: int, move: int) -> bool:
        """Whether the box could move. The boxes stay in order, so that one position has one row."""
        cell = signed(row[place])
        beyond = cell + self.offsets[move]
        if not has(self.cells[cell].exits, move) or not self.cells[beyond].takes_boxes or self.box_at(row, beyond):
            return False
        while place > self.first_box and row[place - 1] > beyond:
            row[place], place = row[place - 1], place - 1
        while place + 1 < len(row) and row[place + 1] < beyond:
            row[place], place = row[place + 1], place + 1
        row[place] = beyond
        return True


@helper
def _take(row: Array, thing: int) -> None:
    row[1 + thing // BITS] |= np.uint32(1 << thing % BITS)


@large_helper
def _keys_held(things: Array, row: Array, lock: int) -> int:
    held = 0
    for number in range(len(things)):
        if things[number].lock == lock and is_taken(row, number):
            held += signed(things[number].role == KEY) - (things[number].role == DOOR) * signed(things[number].needs)
    return held


@large_helper
def _has_every_coin(things: Array, row: Array) -> bool:
    coins_left = 0
    for number in range(len(things)):
        coins_left += things[number].role == COIN and not is_taken(row, number)
    return coins_left == 0


@compiled_class
class LevelSpace(NamedTuple):
    map: Map
    known: Numbering
    estimator: Estimator
    compass: Compass
    expansions: Array  # by cell
    is_entered: Array
    question: Array  # the row that a user's heuristic is asked about
    asker: int  # its address

    @classmethod
    def new(
        cls, level: Level, ground: Map, estimator: Estimator, capacity: int, order: tuple[int, ...]
    ) -> "LevelSpace":
        row, cells = row_of(level, level.start), len(ground.cells)
        known = Numbering.empty(capacity, len(row), np.uint32, _FACTS)
        known.rows[START], known.facts["tree"][START], known.facts["left"][START] = (
            row,
            np.nan,
            len(level.left(level.start)),
        )
        counters = np.zeros(cells, np.uint32), np.zeros(cells, np.bool_)
        space = cls(ground, known, estimator, Compass.in_order(order), *counters, row, 0)
        _number_the_start(space)
        return space

    def with_capacity(self, capacity: int) -> "LevelSpace":
        return self._replace(known=self.known.with_capacity(capacity))

    def is_goal(self, node: int) -> bool:
        return self.known.facts[node].left == 0 and self.map.cells[self.known.rows[node, 0]].is_goal

    def moves_from(self, node: int, arrival: int) -> range:
        """The move back is among them, as it may lead to a new state."""
        cell = self.known.rows[node, 0]
        self.expansions[cell] += 1
        return self.compass.onward(self.map.cells[cell].exits, NO_MOVE)

    def moves_back(self, node: int, arrival: int) -> range:
        return range(0)

    def move_at(self, place: int) -> int:
        return self.compass.move_at(place)

    def result(self, node: int, move: int) -> int:
        ground, spare = self.map, self.known.spare()
        row, facts, parent = self.known.rows[spare], self.known.facts[spare], self.known.facts[node]
        for place in range(len(row)):
            row[place] = self.known.rows[node, place]
        facts.left, facts.tree = parent.left, parent.tree
        cell, has_moved = signed(row[0]), False
        while (not has_moved or ground.cells[cell].is_ice) and has(ground.cells[cell].exits, move):
            there = cell + ground.offsets[move]
            door, box = signed(ground.cells[there].door), ground.box_at(row, there)
            if door != NOWHERE and not ground.may_pass(row, door):
                break
            if box:
                if has_moved or not ground.push(row, box, move):
                    break
                facts.left += (
                    ground.cells[there + ground.offsets[move]].is_off_target - ground.cells[there].is_off_target
                )
            if door != NOWHERE and ground.spends_keys:
                _take(row, door)
            required = ground.take_all_at(row, there)
            if required > 0:
                facts.left -= required
                facts.tree = np.nan
            cell, has_moved, self.is_entered[there] = signed(ground.cells[there].landing), True, True
        row[0] = cell
        if not has_moved:
            return NOWHERE
        return self.number_the_spare()

    def number_the_spare(self) -> int:
        spare, row_hash = self.known.spare(), np.uint64(0)
        row, facts = self.known.rows[spare], self.known.facts[spare]
        for value in row:
            row_hash = row_hash * np.uint64(0x100000001B3) + np.uint64(value)
        facts.hash = scramble(signed(row_hash))
        node = self.known.number()
        if node == spare:
            self.estimator.note(row, facts)
        return signed(node)

    def step_cost(self, node: int, move: int, entered: int) -> float:
        return self.map.cells[signed(self.known.rows[node, 0]) + self.map.offsets[move]].cost

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def name_precedes(self, node: int, other: int) -> bool:
        """By the player's cell first, in reading order."""
        return self.known.precedes(node, other)

    def heuristic(self, node: int) -> float:
        facts = self.known.facts[node]
        if np.isnan(facts.estimate):
            for place in range(len(self.question)):
                self.question[place] = self.known.rows[node, place]
            facts.estimate = call_address(self.asker)
        return facts.estimate


@kernel
def _number_the_start(space: LevelSpace) -> None:
    space.number_the_spare()


def row_of(level: Level, state: LevelState) -> Array:
    columns, words = level.terrain.columns, first_box(len(level.contents.things)) - 1
    bits = sum(1 << thing for thing in state.taken)
    cell, *boxes = (row * columns + column for row, column in (state.cell, *state.boxes))
    return np.array([cell, *(bits >> BITS * word & (1 << BITS) - 1 for word in range(words)), *boxes], np.uint32)


def state_of(level: Level, row: Array) -> LevelState:
    columns, boxes = level.terrain.columns, first_box(len(level.contents.things))
    taken = np.unpackbits(row[1:boxes].astype("<u4").view(np.uint8), bitorder="little").nonzero()[0]
    places = [divmod(cell, columns) for cell in (int(row[0]), *row[boxes:].tolist())]
    return LevelState(places[0], frozenset(taken.tolist()), tuple(places[1:]))
