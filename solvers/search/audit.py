"""Holds heuristics against true distances: admissible, consistent, zero at the goal, and how informed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from solvers.search.records import Audit, Counterexample, State, Test

_CHART_POINTS = 40


@dataclass(frozen=True)
class Ground:
    """States of known distance, and the moves between them."""

    distance: np.ndarray
    edges: Callable[[], Iterable[tuple[np.ndarray, np.ndarray, np.ndarray | float]]]  # from, to, cost
    exhaustive: bool
    describe: Callable[[int], State]
    way_home: Callable[[int], str]
    rounding: float = 1e-7  # relative; sums of √2 or of fractions differ by far less than this
    fair: np.ndarray | None = None  # of a sample, the states whose choice favours no heuristic

    def exceeds(self, value: np.ndarray, limit: np.ndarray) -> np.ndarray:
        return value > limit * (1 + self.rounding)


def audit(ground: Ground, estimates: dict[str, np.ndarray]) -> dict[str, Audit]:
    """A verdict is false on a counterexample, true when every state was tried, and null on a clean sample."""
    reachable = np.isfinite(ground.distance)
    fair = reachable if ground.fair is None else ground.fair
    distance = ground.distance[fair]
    seen = {name: values[reachable] for name, values in estimates.items()}
    bands = np.minimum(distance * _CHART_POINTS // max(distance.max(), 1e-300), _CHART_POINTS).astype(np.uint8)
    order = np.argsort(bands, kind="stable")
    starts = np.flatnonzero(np.diff(bands[order].astype(int), prepend=-1))
    sizes = np.diff(starts, append=len(order))

    def curve(values: np.ndarray) -> list[list[float]]:
        """Bands of true distance, each with the lowest, mean and highest estimate."""
        ordered = values[order]
        columns = [np.add.reduceat(distance[order], starts) / sizes, np.minimum.reduceat(ordered, starts)]
        columns += [np.add.reduceat(ordered, starts) / sizes, np.maximum.reduceat(ordered, starts)]
        return [[float(f"{value:.5g}") for value in row] for row in zip(*columns)]

    audits: dict[str, Audit] = {}
    for name, h in estimates.items():
        failures: dict[Test, Counterexample | None] = {
            "admissible": _state_failure(ground, h, np.flatnonzero(ground.exceeds(h, ground.distance))),
            "consistent": _edge_failure(ground, h),
            "zero_at_goal": _state_failure(ground, h, np.flatnonzero((ground.distance == 0) & (h != 0))),
        }
        passed = True if ground.exhaustive else None
        away = distance > 0
        audits[name] = {
            "admissible": False if failures["admissible"] else passed,
            "consistent": False if failures["consistent"] else passed,
            "zero_at_goal": not failures["zero_at_goal"],
            "exhaustive": ground.exhaustive,
            "states": int(reachable.sum()),
            "mean_share": round(float(np.mean(h[fair][away] / distance[away])), 4) if away.any() else None,
            "dominates": [
                other
                for other, theirs in seen.items()
                if not ground.exceeds(theirs, seen[name]).any() and ground.exceeds(seen[name], theirs).any()
            ],
            "curve": curve(h[fair]),
            "counterexamples": {test: failure for test, failure in failures.items() if failure},
        }
        if ground.fair is not None:
            audits[name]["fair_states"] = len(distance)
    return audits


def _state_failure(ground: Ground, h: np.ndarray, states: np.ndarray) -> Counterexample | None:
    if not len(states):
        return None
    state = int(states[np.argmin(ground.distance[states])])
    return {
        "count": len(states),
        "state": ground.describe(state),
        "estimate": float(h[state]),
        "distance": float(ground.distance[state]) if np.isfinite(ground.distance[state]) else None,
        "moves": ground.way_home(state),
    }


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
    return failure
