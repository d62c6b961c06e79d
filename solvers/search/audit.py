"""Holds heuristics against true distances: admissible, consistent, zero at the goal, and how informed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from solvers.search.records import Audit, Counterexample, State, Test
from solvers.search.result import exceeds

ROUNDING = 1e-7  # relative; sums of √2 or of fractions differ by far less than this
_CHART_POINTS, _MOST_NAMED = 40, 12
_FAR_FROM = 0.75  # of a sample's greatest distance


@dataclass(frozen=True)
class Ground:
    """States of known distance, and the moves between them."""

    distance: np.ndarray
    edges: Callable[[], Iterable[tuple[np.ndarray, np.ndarray, np.ndarray | float]]]  # from, to, cost
    exhaustive: bool
    describe: Callable[[int], State]
    way_home: Callable[[int], str]
    rounding: float = ROUNDING
    fair: np.ndarray | None = None  # of a sample, the states whose choice favours no heuristic

    def exceeds(self, value: np.ndarray, limit: np.ndarray) -> np.ndarray:
        return exceeds(value, limit, self.rounding)


def dominates(one: np.ndarray, other: np.ndarray, rounding: float = ROUNDING) -> bool:
    """Whether these estimates are never lower than the others, and sometimes higher."""
    return not exceeds(other, one, rounding).any() and bool(exceeds(one, other, rounding).any())


def audit(ground: Ground, estimates: dict[str, np.ndarray]) -> dict[str, Audit]:
    """A verdict is false on a counterexample, true when every state was tried, and null on a clean sample.

    An estimate is NaN where it was not asked for. No comparison with that holds, so it fails no test.
    """
    reachable = np.isfinite(ground.distance)
    fair = reachable if ground.fair is None else np.isin(np.arange(len(reachable)), ground.fair)
    seen = {name: values[reachable] for name, values in estimates.items()}
    whole_bands = _Bands(ground.distance[fair])
    shared = _states_behind_the_share(ground, fair)
    audits: dict[str, Audit] = {}
    for name, h in estimates.items():
        failures = _counterexamples(ground, h)
        known = ~np.isnan(h)
        is_whole = bool(known.all())
        is_exhaustive = bool(ground.exhaustive and is_whole)
        has_tried_a_goal = is_exhaustive or bool((ground.distance == 0).any())
        share = _mean_share(ground, h, shared)
        charted = fair & known
        bands = whole_bands if is_whole else _Bands(ground.distance[charted])
        audits[name] = {
            "admissible": _verdict("admissible", failures, is_exhaustive),
            "consistent": _verdict("consistent", failures, is_exhaustive),
            "zero_at_goal": _verdict("zero_at_goal", failures, has_tried_a_goal),
            "exhaustive": is_exhaustive,
            "states": int((reachable & known).sum() or known.sum()),
            "mean_share": share,
            "dominates": [other for other, theirs in seen.items() if dominates(seen[name], theirs, ground.rounding)],
            "curve": bands.curve(h[charted]),
            "counterexamples": failures,
        }
        if ground.fair is not None:
            audits[name]["fair_states"] = len(ground.fair)
        if share is not None and not ground.exhaustive:
            distances = ground.distance[shared]
            audits[name]["share_distances"] = [float(distances.min()), float(distances.max())]
    return audits


def _counterexamples(ground: Ground, h: np.ndarray) -> dict[Test, Counterexample]:
    """One for each test that fails."""
    overestimated = np.flatnonzero(ground.exceeds(h, ground.distance))
    goals_above_zero = np.flatnonzero((ground.distance == 0) & (h > 0))
    failures: dict[Test, Counterexample | None] = {
        "admissible": _state_failure(ground, h, overestimated),
        "consistent": _edge_failure(ground, h),
        "zero_at_goal": _state_failure(ground, h, goals_above_zero),
    }
    return {test: failure for test, failure in failures.items() if failure}


def _verdict(test: Test, failures: dict[Test, Counterexample], is_fully_tried: bool) -> bool | None:
    if test in failures:
        return False
    if is_fully_tried:
        return True
    return None


def _states_behind_the_share(ground: Ground, fair: np.ndarray) -> np.ndarray:
    """A heuristic sees more of a short distance than of a long one, and most states of a large space are far away."""
    shared = fair & (ground.distance > 0)
    if not ground.exhaustive:
        shared &= ground.distance >= _FAR_FROM * ground.distance[fair].max(initial=0)
    return shared


def _mean_share(ground: Ground, h: np.ndarray, shared: np.ndarray) -> float | None:
    """How much of the true distance it estimates."""
    # The states that a search asked about were chosen by the heuristic itself, so they give no share.
    if not shared.any() or np.isnan(h[shared]).any():
        return None
    return round(float(np.mean(h[shared] / ground.distance[shared])), 4)


class _Bands:
    """States in bands of true distance."""

    def __init__(self, distance: np.ndarray) -> None:
        bands = np.minimum(distance * _CHART_POINTS // distance.max(initial=1e-300), _CHART_POINTS).astype(np.uint8)
        self.order = np.argsort(bands, kind="stable")
        self.starts = np.flatnonzero(np.diff(bands[self.order].astype(int), prepend=-1))
        self.sizes = np.diff(self.starts, append=len(self.order))
        self.distances = np.add.reduceat(distance[self.order], self.starts) / self.sizes

    def curve(self, values: np.ndarray) -> list[list[float]]:
        """Each band's distance, with its lowest, mean and highest estimate."""
        low, total, high = (way.reduceat(values[self.order], self.starts) for way in (np.minimum, np.add, np.maximum))
        return [[float(f"{value:.5g}") for value in row] for row in zip(self.distances, low, total / self.sizes, high)]


def _state_failure(ground: Ground, h: np.ndarray, states: np.ndarray) -> Counterexample | None:
    if not len(states):
        return None
    state = int(states[np.argmin(ground.distance[states])])
    failure: Counterexample = {
        "count": len(states),
        "state": ground.describe(state),
        "estimate": float(h[state]),
        "distance": float(ground.distance[state]) if np.isfinite(ground.distance[state]) else None,
        "moves": ground.way_home(state),
    }
    if 1 < len(states) <= _MOST_NAMED:
        failure["others"] = [[ground.describe(other)] for other in states.tolist() if other != state]
    return failure


def _edge_failure(ground: Ground, h: np.ndarray) -> Counterexample | None:
    """Moves over which the estimate falls by more than the move costs."""
    found = []
    for sources, targets, cost in ground.edges():
        bad = ground.exceeds(h[sources], h[targets] + cost)
        found.append((sources[bad], targets[bad], np.broadcast_to(cost, bad.shape)[bad]))
    sources, targets, costs = map(np.concatenate, zip(*found))
    failure = _state_failure(ground, h, sources)
    if failure:
        edge = np.argmin(ground.distance[sources])
        neighbour = int(targets[edge])
        failure["next"], failure["next_estimate"] = ground.describe(neighbour), float(h[neighbour])
        failure["step"] = float(costs[edge])
        if "others" in failure:
            moves = np.delete(np.column_stack([sources, targets]), edge, axis=0).tolist()
            failure["others"] = [list(map(ground.describe, move)) for move in moves]
    return failure
