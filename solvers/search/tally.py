"""The counts that a compiled search keeps, and the clock that Python holds it to.

A search runs in slices. It returns PAUSED when its slice is used up and goes on from the same place when
called again. In between, Python makes room, checks the time and notices Ctrl-C.
"""

import time
from typing import NamedTuple

import numpy as np

from solvers.search.compiled import Array, Record, compiled_class, record
from solvers.search.result import Run

PAUSED, FOUND, EXHAUSTED, OUT_OF_NODES, OUT_OF_TIME = range(5)
UNLIMITED = 1 << 62
_MOST_SAMPLES = 1024  # samples lie 1/16 further apart each time, so this outlasts any 64-bit count
_SLICE_SECONDS = 0.02
_FIRST_SLICE, _SLICE_GROWTH = 1024, 8


@compiled_class
class Tally(NamedTuple):
    n: Record
    samples: Array  # [sample] -> expanded, waiting

    @classmethod
    def new(cls, budget: int | None) -> "Tally":
        names = "expanded generated peak budget pause_generated pause_expanded next_sample samples"
        counts = record(**dict.fromkeys(names.split(), np.int64))
        counts.budget = min(budget or UNLIMITED, UNLIMITED)
        counts.pause_expanded = UNLIMITED
        return cls(counts, np.empty((_MOST_SAMPLES, 2), np.int64))

    def must_pause(self) -> bool:
        return self.n.generated >= self.n.pause_generated or self.n.expanded >= self.n.pause_expanded

    def note_frontier(self, waiting: int) -> None:
        n = self.n
        n.peak = max(n.peak, waiting)
        if n.expanded >= n.next_sample:
            self.samples[n.samples, 0] = n.expanded
            self.samples[n.samples, 1] = waiting
            n.samples += 1
            n.next_sample = n.expanded + 1 + (n.expanded >> 4)

    def fill_in(self, run: Run) -> None:
        run.expanded, run.generated, run.peak_frontier = map(int, (self.n.expanded, self.n.generated, self.n.peak))
        samples = self.samples[: self.n.samples].tolist()
        run.frontier_sizes = samples[:: -(len(samples) // 48 + 1)][::-1]


class Stopwatch:
    """Times a search, and sizes its slices so that each takes a moment however slow a node is."""

    def __init__(self, limit: float | None) -> None:
        self.limit = limit
        self.started = self.slice_started = time.perf_counter()
        self.nodes = _FIRST_SLICE // _SLICE_GROWTH

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    @property
    def expired(self) -> bool:
        return self.limit is not None and self.seconds >= self.limit

    def next_slice(self) -> int:
        now = time.perf_counter()
        fits = self.nodes * _SLICE_SECONDS / max(now - self.slice_started, 1e-9)
        self.nodes, self.slice_started = max(1, int(min(_SLICE_GROWTH * self.nodes, fits))), now
        return self.nodes

    @property
    def out_of_time(self) -> str:
        return f"Stopped at the time limit of {self.limit:g} s."

    def why_stopped(self, outcome: int, tally: Tally) -> str:
        if outcome == OUT_OF_TIME:
            return self.out_of_time
        return f"Stopped at the budget of {tally.n.budget:,} generated nodes."
