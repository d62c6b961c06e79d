"""Plays a hunt in portions, and adds the portions up into its results."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.kinds.hunt.model import Hunt
from solvers.kinds.hunt.records import HuntRow
from solvers.kinds.hunt.statistics import EARLY_ROUNDS, median_rounds, wilson_interval

_SAMPLES = 3  # won games, and as many lost ones, kept for each rabbit
_SMALLEST_PORTION, _MOST_PORTIONS = 250, 200


class Portion(NamedTuple):
    setting: int
    games: range


@dataclass
class Score:
    """Each array has a row for each contestant."""

    setting: int
    lost_starts: int
    captures_by_round: np.ndarray  # column 0 counts the games that the rabbit survived
    captures_by_cell: np.ndarray
    samples: list[tuple[list[int], list[int]]]  # the first games won, and lost


def portions(hunt: Hunt) -> Iterator[Portion]:
    length = max(_SMALLEST_PORTION, hunt.games * len(hunt.settings) // _MOST_PORTIONS)
    for setting in range(len(hunt.settings)):
        for first in range(0, hunt.games, length):
            yield Portion(setting, range(hunt.games)[first : first + length])


def play_portion(hunt: Hunt, portion: Portion) -> Score:
    from solvers.kinds.hunt.game import Arena  # loads Numba, which the parent process can do without

    rules, contestants = hunt.settings[portion.setting], hunt.contestants(portion.setting)
    arena, count = Arena(rules, hunt.seed), len(contestants)
    by_round, by_cell = np.zeros((count, rules.rounds + 1), np.int64), np.zeros((count, rules.size**2), np.int64)
    score = Score(portion.setting, 0, by_round, by_cell, [([], []) for _ in contestants])
    for game in portion.games:
        arena.lay_out(game)
        score.lost_starts += arena.start_is_lost()
        for place, contestant in enumerate(contestants):
            captured = arena.play(contestant)
            by_round[place, captured] += 1
            if captured:
                by_cell[place, arena.plain_cells(arena.track[captured, 0])] += 1
            if len(samples := score.samples[place][bool(captured)]) < _SAMPLES:
                samples.append(game)
    return score


def add_up(hunt: Hunt, scores: list[Score]) -> list[HuntRow]:
    """A row for each setting and contestant."""
    rows: list[HuntRow] = []
    for setting, rules in enumerate(hunt.settings):
        parts = [score for score in scores if score.setting == setting]
        for place, contestant in enumerate(hunt.contestants(setting)):
            by_round = np.sum([part.captures_by_round[place] for part in parts], axis=0)
            samples = [
                sorted(game for part in parts for game in part.samples[place][lost])[:_SAMPLES] for lost in (0, 1)
            ]
            rows.append({
                "size": rules.size, "bushes": rules.bushes, "distance": rules.distance, "rounds": rules.rounds,
                "fox": rules.fox,
                "rabbit": contestant.rabbit,
                "left_out": contestant.left_out,
                "featured": setting == hunt.featured,
                "games": hunt.games,
                "rabbit_wins": int(by_round[0]),
                "interval": [round(end, 6) for end in wilson_interval(int(by_round[0]), hunt.games)],
                "median_rounds": median_rounds(by_round),
                "early_captures": int(by_round[1 : EARLY_ROUNDS + 1].sum()),
                "lost_starts": sum(part.lost_starts for part in parts),
                "captures_by_round": by_round[1:].tolist(),
                "captures_by_cell": np.sum([part.captures_by_cell[place] for part in parts], axis=0).tolist(),
                "sample_games": {"won": samples[0], "lost": samples[1]},
            })  # fmt: skip
    return rows
