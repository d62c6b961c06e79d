"""The compiled five-factor game beside the same game as a plain Python loop."""

import heapq
import math
import random
import time
from collections.abc import Iterator

from benchmarks.searches import Row
from solvers.kinds.hunt.game import SURVIVED, Arena
from solvers.kinds.hunt.model import Contestant, Hunt, Rules, Weights
from solvers.kinds.hunt.study import play_portion, portions

Cell = tuple[int, int]
RULES, WEIGHTS = Rules(), Weights()
AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def _apart(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


class PlainGame:
    def __init__(self, chance: random.Random) -> None:
        cells = [(row, column) for row in range(RULES.size) for column in range(RULES.size)]
        self.chance, self.bushes = chance, set(chance.sample(cells, RULES.bushes))
        free = set(cells) - self.bushes
        self.steps = {
            (r, c): [s for s in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)) if s in free] for r, c in free
        }
        bad = {bush for bush in self.bushes if {0, RULES.size - 1} & set(bush)}
        while more := {(r + down, c + across) for r, c in bad for down, across in AROUND} & self.bushes - bad:
            bad |= more
        self.good = self.bushes - bad
        while True:
            self.fox, self.rabbit = chance.choice(cells), chance.choice(cells)
            placed = _apart(self.fox, self.rabbit) == RULES.distance and {self.fox, self.rabbit} <= free
            if placed and self.sees(self.fox, self.rabbit) and self.toward(self.fox, self.rabbit):
                break

    def sees(self, viewer: Cell, target: Cell) -> bool:
        dy, dx = target[0] - viewer[0], target[1] - viewer[1]
        return not any(
            (viewer[0] + y, viewer[1] + x) in self.bushes and 2 * abs(x * dy - y * dx) < abs(dx) + abs(dy)
            for y in range(min(0, dy), max(0, dy) + 1)
            for x in range(min(0, dx), max(0, dx) + 1)
        )

    def toward(self, start: Cell, target: Cell) -> Cell | None:
        frontier, cost, first = [(0.0, start)], {start: 0}, dict[Cell, Cell]()
        while frontier and (cell := heapq.heappop(frontier)[1]) != target:
            for step in self.steps[cell]:
                if cost[cell] + 1 < cost.get(step, math.inf):
                    cost[step], first[step] = cost[cell] + 1, first.get(cell, step)
                    heapq.heappush(frontier, (cost[step] + math.dist(step, target), step))
        return first.get(target)

    def rank(self, step: Cell, fox: Cell) -> tuple[bool, bool, float]:
        factors = (
            _apart(step, fox),
            math.dist(step, [(RULES.size - 1) / 2] * 2),
            sum(_apart(bush, step) < _apart(bush, fox) for bush in self.good),
            sum((step[0] + down, step[1] + across) in self.bushes for down, across in AROUND),
            self.sees(fox, step),
        )
        return _apart(step, fox) <= 1, len(self.steps[step]) == 1, sum(w * f for w, f in zip(WEIGHTS, factors))

    def rabbit_wins(self) -> bool:
        fox, rabbit, last_seen = self.fox, self.rabbit, self.fox
        target: Cell | None = rabbit
        came_from = None
        for _ in range(RULES.rounds):
            target = rabbit if self.sees(fox, rabbit) else None if target == fox else target
            chase = target and self.chance.random() >= 0.01 and self.toward(fox, target)
            onward = [step for step in self.steps[fox] if target or step != came_from] or self.steps[fox]
            came_from, fox = fox, chase or self.chance.choice(onward)
            if fox == rabbit:
                return False
            last_seen = fox if self.sees(rabbit, fox) else last_seen
            rabbit = min((self.rank(step, last_seen), step) for step in self.steps[rabbit])[1]
        return True


def hunt_rows() -> Iterator[Row]:
    arena, rabbit, games, wins = Arena(RULES, seed=1), Contestant("five-factor", WEIGHTS), 10_000, 0
    arena.record(0, rabbit)  # loads the compiled code
    began = time.perf_counter()
    for game in range(games):
        arena.lay_out(game)
        wins += arena.play(rabbit) == SURVIVED
    compiled = games / (time.perf_counter() - began)

    chance, plain_games, began = random.Random(1), 500, time.perf_counter()
    plain_wins = sum(PlainGame(chance).rabbit_wins() for _ in range(plain_games))
    plain = plain_games / (time.perf_counter() - began)
    yield (
        "`five-factor` games, fields included, one core",
        f"{compiled:,.0f} a second, {wins / games:.1%} won",
        f"plain Python {plain:,.0f} a second, {plain_wins / plain_games:.1%} won",
        f"{compiled / plain:.0f}×",
    )
    hunt = Hunt((RULES,), games=games, seed=1)
    arena.start_is_lost()
    began = time.perf_counter()
    for portion in portions(hunt):
        play_portion(hunt, portion)
    work = "`hunt games=10000`: three rabbits, five left-out factors and the lost starts, one core"
    yield work, f"{time.perf_counter() - began:.1f} s", "", ""
