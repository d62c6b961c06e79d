"""A level and its rules, in plain Python. space.py is their quick twin."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from solvers.formats.grid import Cell
from solvers.kinds.level import ABILITIES, words
from solvers.kinds.level.contents import Contents, written
from solvers.kinds.level.layout import Layout
from solvers.kinds.maze.model import Maze, Terrain
from solvers.runtime.cache import fingerprint, slug_of
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import Ability
from solvers.search.directions import COLUMN_STEP, DOWN, NAMES, ROW_STEP
from solvers.search.problem import UNCITED, Citation, Identity, Problem
from solvers.search.result import Limits, Run
from solvers.search.rules import BY_DIRECTION, USUAL, Ordering, SearchRules

BUDGET, PROVING_BUDGET = 2_000_000, 20_000_000  # generated nodes; the larger is for A*
_TREE_WORK, _MOST_BYTES = 4_000_000_000, 1_600_000_000  # of one search with the usual budget
_OURS = ("pushes", "spanning-tree")
_MOVES = {name: move for move, name in enumerate(NAMES[: DOWN + 1])}


class LevelState(NamedTuple):
    cell: Cell
    taken: frozenset[int] = frozenset()  # of the level's things; with spend=keys, the opened doors too
    boxes: tuple[Cell, ...] = ()  # in reading order


class Step(NamedTuple):
    state: LevelState
    cost: float
    trail: list[Cell]  # every cell that it entered


@dataclass(frozen=True, repr=False)
class Level(Problem):
    terrain: Terrain
    start: LevelState
    goals: tuple[Cell, ...]  # the exits. With none, the level is won where the last thing is done
    contents: Contents
    name: str = "level"
    search_rules: SearchRules = USUAL
    citation: Citation = field(default=UNCITED, compare=False)

    kind: ClassVar[str] = "level"
    abilities: ClassVar[frozenset[Ability]] = ABILITIES
    ordering: ClassVar[Ordering] = BY_DIRECTION
    group: ClassVar[str] = "Levels"
    rules: ClassVar[str] = "4 moves"

    @classmethod
    def of(cls, terrain: Terrain, start: Cell, goals: Sequence[Cell], contents: Contents, name: str) -> Self:
        contents.check(terrain.rows * terrain.columns, frozenset(goals))
        if start in contents.boxes:
            raise InputError(f"the start, {written(start)}, holds a box. Move one of them.")
        Maze(terrain, start, goals)  # which checks the ends
        level = cls(terrain, LevelState(start), tuple(goals), contents, name)
        return replace(level, start=LevelState(start, level._taking(start, frozenset()), contents.boxes))

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name in self.__dataclass_fields__}

    # The rules.

    def is_goal(self, state: LevelState) -> bool:
        return (not self.goals or state.cell in self.goals) and not self.left(state)

    def left(self, state: LevelState) -> tuple[Cell, ...]:
        """Where the dots and coins lie that are not yet taken, and the boxes that are on no target."""
        things, targets = self.contents.things, self.contents.targets
        untaken = (things[number].cells[0] for number in self.contents.required if number not in state.taken)
        return *untaken, *(box for box in state.boxes if targets is not None and box not in targets)

    def successors(self, state: LevelState) -> Iterator[tuple[str, LevelState, float]]:
        for move in self.search_rules.moves():
            if move <= DOWN and isinstance(step := self.step(state, move), Step):
                yield NAMES[move], step.state, step.cost

    def step(self, state: LevelState, move: int) -> Step | str:
        """One move, with all that follows from it; or why it is not allowed."""
        contents, (cell, taken, boxes) = self.contents, state
        trail: list[Cell] = []
        obstacle = ""
        while not trail or cell in contents.ice:
            there, obstacle = self._beside(cell, move)
            door = contents.door_at.get(there)
            if not obstacle and door is not None and not self._may_pass(door, taken):
                obstacle = f"lacks a key for {contents.things[door].title}"
            if not obstacle and there in boxes:
                beyond, is_blocked = self._beside(there, move)
                if trail or is_blocked or beyond in boxes or beyond in contents.barred_to_boxes:
                    obstacle = f"pushes the box at {written(there)}, which has no free floor behind it"
                else:
                    boxes = tuple(sorted(beyond if box == there else box for box in boxes))
            if obstacle:
                break
            if door is not None and contents.spends_keys:
                taken |= {door}
            trail.append(there)
            cell, taken = contents.twin_of.get(there, there), self._taking(there, taken)
        if not trail:
            return obstacle
        return Step(LevelState(cell, taken, boxes), self.maze.step_cost(move, trail[0]), trail)

    def _beside(self, cell: Cell, move: int) -> tuple[Cell, str]:
        """The next cell, and whatever bars the way to it in every state."""
        if (cell, move) not in self._known_ways:
            there, arrows = (cell[0] + ROW_STEP[move], cell[1] + COLUMN_STEP[move]), self.contents.arrow_at
            against = [one for one in (cell, there) if arrows.get(one, move) != move]
            obstacle = f"goes the wrong way at the one-way cell {written(against[0])}" if against else ""
            self._known_ways[cell, move] = there, obstacle if self.maze.may_step(cell, there) else "meets a wall"
        return self._known_ways[cell, move]

    @functools.cached_property
    def _known_ways(self) -> dict[tuple[Cell, int], tuple[Cell, str]]:
        return {}

    def _may_pass(self, door: int, taken: frozenset[int]) -> bool:
        things = self.contents.things
        of_its_lock = [things[number] for number in taken if things[number].number == things[door].number]
        held = sum({"key": 1, "door": -thing.needs}.get(thing.role, 0) for thing in of_its_lock)
        return door in taken or held >= things[door].needs

    def _taking(self, cell: Cell, taken: frozenset[int]) -> frozenset[int]:
        """A dot is a goal, so it counts only once every coin is taken."""
        contents = self.contents
        for number in contents.pickups_at.get(cell, ()):
            if number not in taken and (contents.things[number].role != "dot" or contents.coins <= taken):
                taken |= {number}
        return taken

    # Paths.

    def walk(self, actions: Sequence[str]) -> list[Step]:
        """As far as the actions are allowed."""
        return _walk(self, tuple(actions))

    def _steps(self, actions: Sequence[str]) -> Iterator[tuple[LevelState, float]]:
        return ((step.state, step.cost) for step in self.walk(actions))

    def new_run(self, algorithm: str, actions: Sequence[str] | None = None) -> Run:
        return Run(algorithm, moves=" ".join(actions or ()))

    # Names.

    def as_json(self, state: LevelState) -> str:
        """Things are numbered from 1, as on the level's page."""
        numbers = sorted(number + 1 for number in state.taken)
        runs = (list(run) for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
        spans = ",".join(f"{run[0][1]}-{run[-1][1]}" if run[1:] else str(run[0][1]) for run in runs)
        parts = [written(state.cell), *(["taken", spans] if spans else [])]
        return " ".join([*parts, *(["boxes", *map(written, state.boxes)] if state.boxes else [])])

    def state_named(self, label: str) -> LevelState:
        """The reverse of `as_json`."""
        head, _, boxes = label.partition(" boxes ")
        cell, _, spans = head.partition(" taken ")
        cells = [(int(row), int(column)) for row, column in re.findall(r"(\d+),(\d+)", f"{cell} {boxes}")]
        ranges = (range(int(first) - 1, int(last or first)) for first, last in re.findall(r"(\d+)-?(\d*)", spans))
        return LevelState(cells[0], frozenset(itertools.chain(*ranges)), tuple(cells[1:]))

    @functools.cached_property
    def identity(self) -> Identity:
        contents = self.contents
        layout, start = fingerprint(self.terrain.digest, *contents.hashed), str(self.start.cell)
        goal = str(self.goals) if self.goals else fingerprint(sorted(contents.targets or self.left(self.start)))
        return Identity(fingerprint(layout, self.as_json(self.start), goal)[:12], layout, start, goal)

    @property
    def directory(self) -> str:
        row, column = self.start.cell
        return f"{slug_of(self.name, 'level')}-{self.identity.content}-r{row}c{column}{self.search_rules.suffix}"

    @property
    def ends(self) -> tuple[Cell, tuple[Cell, ...]]:
        return self.start.cell, self.goals

    @property
    def size(self) -> str:
        return self.maze.size

    @property
    def summary(self) -> str:
        return f"{self.size}, from {written(self.start.cell)}, with {self.inventory or 'nothing in it'}"

    @property
    def hurdles(self) -> dict[str, int]:
        roles = Counter(f"{thing.role}s" for thing in self.contents.things if thing.role != "key")
        return dict(roles + Counter(boxes=len(self.contents.boxes)))

    @property
    def inventory(self) -> str:
        return self.contents.inventory

    @property
    def successor_order(self) -> str:
        moves = ", ".join(NAMES[move] for move in self.search_rules.moves() if move <= DOWN)
        pruned = " A box is never pushed to where it can reach no target." if self.has_targets else ""
        return f"Moves are tried in the order {moves}.{pruned}"

    @functools.cached_property
    def shared_layout(self) -> Layout:
        return Layout(self.identity.layout, self.terrain, self.contents)

    # In words.

    @property
    def rules_in_words(self) -> list[str]:
        return words.rules_of(self)

    def meaning_of(self, heuristic: str) -> str:
        return words.meaning_of(heuristic, self)

    @property
    def how_to_write_a_state(self) -> str:
        return words.how_to_write_a_state(self)

    # For the searches, and for a user's heuristic.

    @functools.cached_property
    def maze(self) -> Maze:
        """Its ground alone."""
        return Maze(self.terrain, self.start.cell, self.goals)

    @property
    def walls(self) -> np.ndarray:
        return ~self.terrain.open

    @property
    def targets(self) -> tuple[Cell, ...]:
        return tuple(sorted(self.contents.targets or ()))

    @property
    def has_targets(self) -> bool:
        return bool(self.contents.boxes) and self.contents.targets is not None

    @property
    def usual_heuristic(self) -> str:
        return "pushes" if self.has_targets else "spanning-tree"

    @property
    def even_steps(self) -> bool:
        return self.maze.even_steps

    @property
    def cost_is_moves(self) -> bool:
        return self.maze.cost_is_moves

    def supports(self, algorithm: Algorithm) -> bool:
        has_pickups = bool(self.contents.pickups_at)
        applies = {"pushes": self.has_targets, "spanning-tree": bool(self.goals or self.contents.required)}
        is_idle = algorithm.search.needs == "things" and not has_pickups and not self.has_targets
        return applies.get(algorithm.heuristic or "", True) and not is_idle and super().supports(algorithm)

    @property
    def node_bytes(self) -> int:
        return 76 + 4 * (len(self.contents.boxes) + len(self.contents.things) // 32)

    def default_budget(self, algorithm: Algorithm) -> int:
        """Less where a node takes much time or memory."""
        budget = PROVING_BUDGET if algorithm.search.name == "astar" and algorithm.heuristic in _OURS else BUDGET
        work = len(self.contents.required) ** 2 if algorithm.heuristic == "spanning-tree" else 0
        return min(budget, int(float(f"{min(_TREE_WORK / (1 + work), 2 * _MOST_BYTES / self.node_bytes):.1g}")))

    def memory(self, algorithms: Sequence[Algorithm], limits: Limits) -> int:
        """At most about half of the generated states are new."""
        nodes = limits.max_nodes or max(map(self.default_budget, algorithms), default=BUDGET)
        return self.node_bytes * nodes // 2 + 16 * self.terrain.open.size * (4 + len(self.contents.required))


@functools.lru_cache(maxsize=4)
def _walk(level: Level, actions: tuple[str, ...]) -> list[Step]:
    """A path is walked for its check, its table and its pictures, and that of DFS may be very long."""
    steps, state = list[Step](), level.start
    for action in actions:
        step = level.step(state, _MOVES[action]) if action in _MOVES else ""
        if isinstance(step, str):
            break
        steps.append(step)
        state = step.state
    return steps
