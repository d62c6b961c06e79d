"""The statistics of many games."""

import math

import numpy as np

EARLY_ROUNDS = 20  # a capture within these counts as early


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% confidence interval of a rate; unlike the normal one, it holds near 0 and 1."""
    z = 1.959964
    middle, spread = wins + z * z / 2, z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return max(0.0, (middle - spread) / (games + z * z)), min(1.0, (middle + spread) / (games + z * z))


def median_rounds(by_round: np.ndarray) -> float:
    """A game that the rabbit wins lasts all the rounds."""
    lengths = by_round[1:].copy()
    lengths[-1] += by_round[0]
    running = np.cumsum(lengths)
    median = float(np.mean(np.searchsorted(running, [(running[-1] + 1) // 2, running[-1] // 2 + 1]) + 1))
    return int(median) if median.is_integer() else median
