"""Tune the five-factor rabbit's weights, then score them on fields that the tuning never saw.

    python -m benchmarks.tune_rabbit

The cross-entropy method: draw weights from a normal distribution, keep the best few, and move the
distribution to them. Only the ratios between weights matter, so the result is scaled to a largest of 1.
"""

import numpy as np

from solvers.kinds.hunt.game import SURVIVED, Arena
from solvers.kinds.hunt.model import Contestant, Rules, Weights

GENERATIONS, CANDIDATES, KEPT, GAMES = 25, 48, 8, 400
FIRST_TUNING_SEED, SCORING_SEEDS, SCORING_GAMES = 1000, (1, 2, 3), 10_000


def win_rates(candidates: list[Weights], seed: int, games: int) -> np.ndarray:
    arena, wins = Arena(Rules(), seed), np.zeros(len(candidates))
    for game in range(games):
        arena.lay_out(game)
        wins += [arena.play(Contestant("five-factor", weights)) == SURVIVED for weights in candidates]
    return wins / games


def tune() -> Weights:
    chance = np.random.RandomState(0)
    mean, spread = np.zeros(5), np.ones(5)
    for generation in range(GENERATIONS):
        drawn = mean + spread * chance.standard_normal((CANDIDATES, 5))
        rates = win_rates([Weights(*row) for row in drawn], FIRST_TUNING_SEED + generation, GAMES)
        kept = drawn[np.argsort(rates, kind="stable")[-KEPT:]]
        mean, spread = kept.mean(axis=0), kept.std(axis=0) + 0.2 / (generation + 2)
        print(f"generation {generation + 1}: best {rates.max():.1%}")
    return Weights(*np.round(mean / np.abs(mean).max(), 3).tolist())


if __name__ == "__main__":
    tuned = tune()
    print(tuned)
    for seed in SCORING_SEEDS:
        print(f"seed {seed}: {win_rates([tuned], seed, SCORING_GAMES)[0]:.1%} of {SCORING_GAMES:,} games")
