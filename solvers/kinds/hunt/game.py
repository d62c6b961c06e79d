"""Plays games. A game depends only on the seed and its number, so games can be shared out in any way."""

import numpy as np

from solvers.kinds.hunt.field import BUSH, UNSEEN, Field, lay_out, sees
from solvers.kinds.hunt.foxes import FOX_CODES, Fox, fox_step
from solvers.kinds.hunt.model import Contestant, Rules
from solvers.kinds.hunt.pursuit import Pursuit, solve_pursuit
from solvers.kinds.hunt.rabbits import RABBIT_CODES, Rabbit, rabbit_step
from solvers.kinds.hunt.records import SampleGame
from solvers.runtime.chance import scramble, seeded
from solvers.runtime.compiled import Array, kernel

SURVIVED = 0


@kernel
def _lay_out(field: Field, bushes: int, distance: int, seed: Array, game: int, chance: Array) -> bool:
    chance[0] = scramble(seed[0] + np.uint64(game))
    return lay_out(field, bushes, distance, chance)


@kernel
def _solve(field: Field, pursuit: Pursuit) -> None:
    solve_pursuit(field, pursuit)


@kernel
def _play(
    field: Field,
    pursuit: Pursuit,
    fox: Fox,
    rabbit: Rabbit,
    kinds: tuple[int, int],
    weights: Array,
    chance: Array,
    track: Array,
) -> int:
    """The round of the capture, or SURVIVED. `track` gets both cells after each round, and who saw whom."""
    fox_cell, rabbit_cell = field.state.fox, field.state.rabbit
    fox.chance[0], rabbit.chance[0] = scramble(chance[0] + np.uint64(1)), scramble(chance[0] + np.uint64(2))
    fox.state.target, fox.state.came_from = rabbit_cell, UNSEEN
    rabbit.state.last_seen, rabbit.state.came_from, rabbit.state.suspects, rabbit.suspects[0] = (
        fox_cell,
        UNSEEN,
        1,
        fox_cell,
    )
    fox.memo.state.game += 1
    rabbit.memo.state.game += 1
    track[0, 0], track[0, 1] = fox_cell, rabbit_cell
    for round_ in range(1, len(track)):
        fox_cell = fox_step(kinds[0], field, pursuit, fox, fox_cell, rabbit_cell)
        track[round_, 0], track[round_, 1] = fox_cell, rabbit_cell
        if fox_cell == rabbit_cell:
            return round_
        seen = fox_cell if sees(field, rabbit_cell, fox_cell) else UNSEEN
        rabbit_cell = track[round_, 1] = rabbit_step(kinds[1], weights, field, pursuit, rabbit, rabbit_cell, seen)
    return SURVIVED


@kernel
def _sight_along(field: Field, track: Array, in_sight: Array) -> None:
    for round_ in range(len(track)):
        in_sight[round_] = sees(field, track[round_, 0], track[round_, 1])


class Arena:
    """The arrays that games under one set of rules reuse."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.rules, self.seed, self.chance = rules, seeded("hunt", seed), np.zeros(1, np.uint64)
        self.field = Field.empty(rules.size)
        self.pursuit, self.solved = Pursuit.empty(self.field), False
        self.fox, self.rabbit = Fox.new(self.field), Rabbit.new(self.field)
        self.track = np.zeros((rules.rounds + 1, 2), np.int64)

    def lay_out(self, game: int) -> None:
        self.solved = False
        if not _lay_out(self.field, self.rules.bushes, self.rules.distance, self.seed, game, self.chance):
            raise self.rules.no_start()

    def _solve(self) -> None:
        if not self.solved:
            _solve(self.field, self.pursuit)
            self.solved = True

    def start_is_lost(self) -> bool:
        """Whether a perfect fox wins from this start within the rounds, whatever the rabbit does."""
        self._solve()
        return bool(0 < self.pursuit.capture_in[self.field.state.fox, self.field.state.rabbit] <= self.rules.rounds)

    def play(self, contestant: Contestant) -> int:
        """Play on the field last laid out. Return the round of the capture, or SURVIVED."""
        if contestant.rabbit == "planner" or self.rules.fox == "perfect":
            self._solve()
        kinds = FOX_CODES[self.rules.fox], RABBIT_CODES[contestant.rabbit]
        weights = np.array(contestant.weights, float)
        return _play(self.field, self.pursuit, self.fox, self.rabbit, kinds, weights, self.chance, self.track)

    def plain_cells(self, cells: Array) -> Array:
        """Cells in reading order without the border, as the results number them."""
        return (self.field.row[cells] - 1) * self.rules.size + self.field.column[cells] - 1

    def record(self, game: int, contestant: Contestant) -> SampleGame:
        self.lay_out(game)
        captured = self.play(contestant)
        track = self.track[: (captured or self.rules.rounds) + 1]
        in_sight = np.empty(len(track), np.uint8)
        _sight_along(self.field, track, in_sight)
        foxes, rabbits = self.plain_cells(track).T.tolist()
        bushes = self.plain_cells(np.flatnonzero(self.field.ground == BUSH)).tolist()
        return SampleGame(
            game=game,
            player=contestant.rabbit,
            won=not captured,
            bushes=bushes,
            fox=foxes,
            rabbit=rabbits,
            in_sight=in_sight.tolist(),
        )
