"""Seeded random numbers for compiled code (SplitMix64): the same on every machine and NumPy version."""

import numpy as np

from solvers.runtime.cache import fingerprint
from solvers.runtime.compiled import Array, helper, signed


def seeded(*seed: object) -> Array:
    """A generator's state."""
    return np.array([int(fingerprint(*seed), 16)], np.uint64)


@helper
def scramble(value: int) -> np.uint64:
    bits = np.uint64(value) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def below(state: Array, limit: int) -> int:
    """A whole number from 0 up to, but not including, the limit."""
    state[0] += np.uint64(1)
    return signed(scramble(state[0]) >> np.uint64(1)) % limit


@helper
def happens(state: Array, probability: float) -> bool:
    return below(state, 1 << 40) < probability * (1 << 40)
