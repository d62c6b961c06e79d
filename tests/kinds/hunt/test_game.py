import functools
import heapq
import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from solvers.kinds.hunt.field import BUSH, OPEN, UNSEEN, sees
from solvers.kinds.hunt.foxes import step_toward
from solvers.kinds.hunt.game import Arena
from solvers.kinds.hunt.model import FOXES, RABBITS, Contestant, Hunt, Rules, Weights
from solvers.kinds.hunt.statistics import median_rounds, wilson_interval
from solvers.kinds.hunt.study import Portion, add_up, play_portion, portions
from tests import reference
from tests.support import rejection_of


def crosses(viewer, target, bush):
    """Clip the segment to the bush's open square, in exact fractions."""
    enters, leaves = Fraction(0), Fraction(1)
    for start, end, centre in zip(viewer, target, bush):
        if start == end:
            if start != centre:
                return False
            continue
        low, high = sorted((centre - start + side) / (end - start) for side in (Fraction(-1, 2), Fraction(1, 2)))
        enters, leaves = max(enters, low), min(leaves, high)
    return enters < leaves


def in_sight(viewer, target, bushes):
    return not any(crosses(viewer, target, bush) for bush in bushes)


def laid_out(game, **rules):
    """The arena, its bushes, and for each open cell its number in the arena."""
    arena = Arena(Rules(**rules), seed=1)
    arena.lay_out(game)
    cells = {
        (int(arena.field.row[cell]) - 1, int(arena.field.column[cell]) - 1): int(cell) for cell in arena.field.inside
    }
    bushes = {place for place, cell in cells.items() if arena.field.ground[cell] == BUSH}
    return arena, bushes, {place: cell for place, cell in cells.items() if arena.field.ground[cell] == OPEN}


def beside(place, cells):
    return [
        cell
        for cell in ((place[0] + down, place[1] + across) for down, across in list(reference.STEPS.values())[:4])
        if cell in cells
    ]


def test_sight_is_exact_geometry():
    arena, bushes, cells = laid_out(0, size=9, bushes=12, distance=3)
    answers = [
        (sees(arena.field, cells[a], cells[b]), in_sight(a, b, bushes)) for a, b in itertools.product(cells, cells)
    ]
    assert {bool(ours) for ours, _ in answers} == {True, False} and all(ours == exact for ours, exact in answers)


@pytest.mark.parametrize(("fox", "rabbit"), list(itertools.product(FOXES, RABBITS)))
def test_every_recorded_step_is_legal(fox, rabbit):
    arena = Arena(Rules(fox=fox), seed=2)
    for number in range(15):
        game = arena.record(number, Contestant(rabbit, Weights()))
        bushes, foxes, rabbits = ([divmod(cell, 25) for cell in game[name]] for name in ("bushes", "fox", "rabbit"))
        cells = set(itertools.product(range(25), repeat=2)) - set(bushes)
        assert len(cells) == 625 - 60 and in_sight(foxes[0], rabbits[0], bushes)
        assert sum(abs(a - b) for a, b in zip(foxes[0], rabbits[0])) == 7
        for track in (foxes, rabbits if game["won"] else rabbits[:-1]):
            assert all(after in beside(before, cells) for before, after in itertools.pairwise(track))
        captures = [round_ for round_ in range(1, len(foxes)) if foxes[round_] == rabbits[round_ - 1]]
        assert (captures, len(foxes)) == ([], 201) if game["won"] else captures == [len(foxes) - 1]


@pytest.mark.parametrize("rabbit", RABBITS)
def test_moving_an_unseen_fox_does_not_change_the_rabbits_choice(rabbit):
    """Two foxes hunt the same rabbit. For as long as it has seen the same of both, it must do the same."""
    arenas, unseen_differences = [Arena(Rules(fox=fox), seed=3) for fox in ("sight", "tracking")], 0
    for number in range(300):
        one, other = (arena.record(number, Contestant(rabbit, Weights())) for arena in arenas)
        field, padded = arenas[0].field, arenas[0].field.inside
        for round_ in range(1, min(len(one["fox"]), len(other["fox"])) - 1):
            foxes, here = [game["fox"][round_] for game in (one, other)], one["rabbit"][round_ - 1]
            seen = [fox if sees(field, padded[here], padded[fox]) else UNSEEN for fox in foxes]
            if seen[0] != seen[1]:
                break
            unseen_differences += foxes[0] != foxes[1]
            assert one["rabbit"][round_] == other["rabbit"][round_]
    assert unseen_differences > 10


def test_the_pursuit_game_equals_plain_minimax():
    for game in range(4):
        arena, _, cells = laid_out(game, size=6, bushes=game + 2, distance=3)
        arena.start_is_lost()

        @functools.cache
        def wins_within(rounds, fox, rabbit, cells=frozenset(cells)):
            return rounds > 0 and any(
                step == rabbit or all(wins_within(rounds - 1, step, flight) for flight in beside(rabbit, cells))
                for step in beside(fox, cells)
            )

        for fox, rabbit in itertools.product(cells, cells):
            if (sum(fox) + sum(rabbit)) % 2 and beside(rabbit, cells):
                rounds = next((rounds for rounds in range(1, 30) if wins_within(rounds, fox, rabbit)), 0)
                assert arena.pursuit.capture_in[cells[fox], cells[rabbit]] == rounds


def test_the_fox_follows_astar_with_ties_to_the_smallest_cell():
    arena, _, cells = laid_out(1)
    chance, start = random.Random(1), next(place for place, cell in cells.items() if cell == arena.field.state.fox)
    joined = sorted(reference.cheapest_costs(start, lambda place: [("", cell, 1) for cell in beside(place, cells)]))
    for start, target in (chance.sample(joined, 2) for _ in range(100)):
        frontier, paths = [(0, start)], {start: []}
        while (place := heapq.heappop(frontier)[1]) != target:
            for cell in beside(place, cells):
                if cell not in paths or len(paths[place]) + 1 < len(paths[cell]):
                    paths[cell] = [*paths[place], cell]
                    heapq.heappush(frontier, (round(len(paths[cell]) + math.dist(cell, target), 9), cell))
        assert step_toward(arena.field, arena.fox, cells[start], cells[target]) == cells[paths[target][0]]


def test_good_bushes_are_those_that_can_be_circled():
    for game in range(10):
        arena, bushes, _ = laid_out(game, bushes=150)
        bad = {bush for bush in bushes if {0, 24} & set(bush)}
        while more := {
            b for b in bushes - bad if any((b[0] + d, b[1] + a) in bad for d, a in reference.STEPS.values())
        }:
            bad |= more
        good = zip(*(axis[: arena.field.state.good] - 1 for axis in (arena.field.good_rows, arena.field.good_columns)))
        assert set(good) == bushes - bad


def test_the_perfect_fox_wins_just_the_lost_starts_from_the_planner():
    hunt = Hunt((Rules(bushes=25, fox="perfect"),), rabbits=("planner",), games=300)
    (row,) = add_up(hunt, [play_portion(hunt, portion) for portion in portions(hunt)])
    assert 0 < row["lost_starts"] == 300 - row["rabbit_wins"]


def test_a_game_depends_only_on_the_seed_and_its_number():
    hunt = Hunt((Rules(),), games=60, seed=4)
    pieces = [play_portion(hunt, Portion(0, games)) for games in (range(45, 60), range(7), range(7, 45))]
    assert add_up(hunt, pieces) == add_up(hunt, [play_portion(hunt, Portion(0, range(60)))])


def test_win_rates_over_ten_thousand_games():
    hunt = Hunt((Rules(),), games=10_000, seed=1)
    random_rabbit, five_factor, planner = add_up(hunt, [play_portion(hunt, portion) for portion in portions(hunt)])[:3]
    assert random_rabbit["rabbit_wins"] <= 10 and random_rabbit["median_rounds"] in (7, 8)
    assert five_factor["rabbit_wins"] >= 8000 and planner["rabbit_wins"] >= 9800


def test_statistics():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe 1998
    assert median_rounds(np.array([1, 1, 0, 2, 0])) == 3 and median_rounds(np.array([1, 1, 0, 0, 0])) == 2.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("distance=6", "even distance"),
        ("size=3", "no legal start"),
        ("bushes=600", "no legal start"),
        ("size=64 bushes=4000", "no legal start"),
        ("size=65", "limit"),
        ("games=10000001", "limit"),
        ("bushes=1,2 distance=1,3", "sweeps one option"),
        ("size=64 bushes=1,000", "makes a sweep"),
        ("size=20x30", "square"),
        ("rabbit=clever", "five-factor"),
    ],
)
def test_refusals(options, cause):
    assert cause in rejection_of(f"hunt {options}")
