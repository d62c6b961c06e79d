"""The counts that a compiled search keeps, and the clock that Python holds it to.

A search runs in slices. It returns PAUSED when its slice is used up and goes on from the same place when
called again. In between, Python makes room, checks the time and notices Ctrl-C.
"""

import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, record
from solvers.search.result import Run
from solvers.search.rules import SearchRules

PAUSED, FOUND, EXHAUSTED, OUT_OF_NODES, CUT_OFF = range(5)
UNLIMITED = 1 << 62
_MOST_SAMPLES = 1024  # samples lie 1/16 further apart each time, so this outlasts any 64-bit count
_COUNTS = dict.fromkeys(
    (
        "expanded",
        "generated",
        "peak",
        "current",
        "budget",
        "pause_generated",
        "pause_expanded",
        "next_sample",
        "samples",
    ),
    np.int64,
)
_KEPT_SAMPLES = 48
_SLICE_SECONDS = 0.02
_FIRST_SLICE, _SLICE_GROWTH = 1024, 8
_LARGEST_SLICE = 1 << 22  # slices that end early, as short iterations do, would let it grow without end


@compiled_class
class Tally(NamedTuple):
    counts: Record
    samples: Array  # [sample] -> expanded, waiting

    @classmethod
    def new(cls, budget: int | None) -> "Tally":
        counts = record(**_COUNTS)
        counts.budget = int(min(budget or UNLIMITED, UNLIMITED))
        counts.pause_expanded = UNLIMITED
        return cls(counts, np.empty((_MOST_SAMPLES, 2), np.int64))

    def must_pause(self) -> bool:
        counts = self.counts
        return counts.generated >= counts.pause_generated or counts.expanded >= counts.pause_expanded

    def nodes_left(self) -> int:
        return self.counts.budget - self.counts.generated

    def out_of_nodes(self) -> int:
        self.counts.generated = self.counts.budget
        return OUT_OF_NODES

    def note_expansion(self, successors: int, waiting: int) -> None:
        self.counts.generated += successors
        self.note_frontier(waiting)

    def note_frontier(self, waiting: int) -> None:
        counts = self.counts
        counts.peak = max(counts.peak, waiting)
        if counts.expanded >= counts.next_sample:
            self.samples[counts.samples, 0] = counts.expanded
            self.samples[counts.samples, 1] = waiting
            counts.samples += 1
            counts.next_sample = counts.expanded + 1 + counts.expanded // 16


class Stopwatch:
    """Times a search, and sizes its slices so that each takes a moment however slow a node is."""

    def __init__(self, limit: float | None) -> None:
        self.limit = limit
        self.started = self.slice_started = time.perf_counter()
        self.nodes = _FIRST_SLICE

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    @property
    def expired(self) -> bool:
        return self.limit is not None and self.seconds >= self.limit

    def next_slice(self) -> int:
        now = time.perf_counter()
        fits = self.nodes * _SLICE_SECONDS / max(now - self.slice_started, 1e-9)
        self.nodes, self.slice_started = max(1, int(min(_SLICE_GROWTH * self.nodes, fits, _LARGEST_SLICE))), now
        return self.nodes

    @property
    def out_of_time(self) -> str:
        return f"Stopped at the time limit of {self.limit:g} s."


class Sliced(Protocol):
    """A search in progress. Its code is compiled or loaded when it is made."""

    tally: Tally
    rules: SearchRules

    @property
    def waiting(self) -> int:
        """The frontier's entries now, where the tally may not have seen them."""

    def advance(self, nodes: int) -> int:
        """Go on for about this many more generated nodes, and give the outcome."""

    def finish(self, outcome: int) -> bool:
        """Read off the path, if there is one. Return whether the goal is among the states expanded."""


def run_in_slices(run: Run, search: Sliced, seconds: float | None, other_limit: Callable[[], str] = str) -> None:
    """Fill in the run's counts, time and status. `other_limit` gives a message when the search must stop."""
    search.advance(0)  # does nothing, but has the code at hand before the clock starts
    watch = Stopwatch(seconds)
    outcome = search.advance(_FIRST_SLICE)
    while outcome == PAUSED:
        run.message = watch.out_of_time if watch.expired else other_limit()
        if run.message:
            break
        outcome = search.advance(watch.next_slice())
    took_the_goal = search.finish(outcome)
    run.seconds, counts = watch.seconds, search.tally.counts

    run.taken, run.generated = int(counts.expanded), int(counts.generated)
    run.peak_frontier = max(int(counts.peak), search.waiting)
    run.expanded = run.taken - (took_the_goal and search.rules.count_goal == "no")
    samples = search.tally.samples[: counts.samples].tolist()
    run.frontier_sizes = samples[:: -(len(samples) // _KEPT_SAMPLES + 1)][::-1]
    if outcome == FOUND:
        run.status = "solved"
    elif outcome == EXHAUSTED and not run.entry.search.gives_up:
        run.status = "unsolvable"
    elif outcome == EXHAUSTED:
        run.message = run.entry.search.gives_up
    elif outcome == CUT_OFF:
        run.message = f"Cut off: no solution lies within a depth of {run.entry.setting:,.0f}."
    elif outcome == OUT_OF_NODES:
        run.message = f"Stopped at the budget of {counts.budget:,} generated nodes."
