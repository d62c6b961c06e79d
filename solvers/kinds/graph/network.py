"""A graph's nodes and edges, and the builder that every way of giving one goes through."""

import difflib
import hashlib
import itertools
import math
import unicodedata
from array import array
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from solvers.runtime.errors import InputError, quoted

MOST_NODES, MOST_EDGES, DEAREST_EDGE = 1_000_000, 10_000_000, 1e12
_LONGEST_NAME, _MOST_DECIMALS, _MOST_SUGGESTED = 200, 6, 2000


@dataclass(frozen=True)
class Network:
    """Nodes are numbered as they were first named. Edges go one way, and are sorted by their two ends."""

    digest: str
    names: tuple[str, ...] = field(repr=False, compare=False)
    tails: np.ndarray = field(repr=False, compare=False)
    heads: np.ndarray = field(repr=False, compare=False)
    costs: np.ndarray = field(repr=False, compare=False)
    listed_at: np.ndarray = field(repr=False, compare=False)  # each edge's place in the user's list
    estimates: np.ndarray = field(repr=False, compare=False)
    places: np.ndarray | None = field(repr=False, compare=False)  # x, and y upwards

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.names, itertools.count()))

    @cached_property
    def unit(self) -> int:
        """What makes all costs and estimates whole, so that 0.1 + 0.2 ties with 0.3 as it does on paper."""
        values = np.concatenate([self.costs, self.estimates])
        units = (10**decimals for decimals in range(_MOST_DECIMALS + 1) if values.max() * 10**decimals <= DEAREST_EDGE)
        return next((unit for unit in units if (np.rint(values * unit) / unit == values).all()), 1)

    def in_units(self, values: np.ndarray) -> np.ndarray:
        whole = np.rint(values * self.unit)
        return np.where(whole / self.unit == values, whole, values * self.unit)

    @cached_property
    def usual_cost(self) -> float:
        """The median, in units."""
        return float(np.median(self.in_units(self.costs))) if len(self.costs) else 0

    @cached_property
    def alphabetical(self) -> np.ndarray:
        """Each node's rank by name, whatever the letter case and accents; by value if all are numbers."""
        are_numbers = all(map(str.isdecimal, self.names))
        keys = [
            (int(name) if are_numbers else unicodedata.normalize("NFKD", name.casefold()), name) for name in self.names
        ]
        return np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).astype(np.int32)

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.tails.astype(np.int64) * len(self.names) + self.heads

    def costs_between(self, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """NaN where there is no edge."""
        wanted = tails.astype(np.int64) * len(self.names) + heads
        places = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        return np.where(self._keys[places] == wanted, self.costs[places], np.nan)

    @cached_property
    def goes_both_ways(self) -> np.ndarray:
        """Whether each edge has a reverse of the same cost."""
        return (self.costs_between(self.heads, self.tails) == self.costs) & (self.heads != self.tails)


def composed(name: str) -> str:
    """An accent may be typed with its letter or after it, and the name is the same."""
    return unicodedata.normalize("NFC", name)


def unknown_node(role: str, name: str, names: dict[str, int], line: int | None = None) -> InputError:
    known = {other.casefold(): other for other in itertools.islice(names, _MOST_SUGGESTED)}
    close = difflib.get_close_matches(name.casefold(), known, n=1)
    mend = f"Did you mean {quoted(known[close[0]])}?" if close else "Name a node that has an edge."
    return InputError(f"{role} {quoted(name)} is no node of the graph. {mend}", line)


def check_size(nodes: int, edges: int) -> None:
    for count, most, what in ((nodes, MOST_NODES, "nodes"), (edges, MOST_EDGES, "edges")):
        if count > most:
            raise InputError(f"the graph is past the limit of {most:,} {what}.")


def amount(what: str, value: object, may_be_negative: bool = False) -> float:
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if 0 <= (abs(number) if may_be_negative else number) <= DEAREST_EDGE:
        return number + 0.0  # no -0
    if number < 0 and not may_be_negative:
        raise InputError(f"{what} is {number:g}, and no search here can take a negative one. Make it 0 or more.")
    raise InputError(f"{what} must be a number up to {DEAREST_EDGE:g}, not {quoted(str(value))}.")


class NetworkBuilder:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.estimates: dict[int, float] = {}
        self.places: dict[int, tuple[float, float]] = {}
        self.ends, self.costs, self.edges = array("i"), array("d"), 0

    def node(self, name: str) -> int:
        if name not in self.numbers and (name := composed(name)) not in self.numbers:
            if not 0 < len(name.strip()) <= len(name) <= _LONGEST_NAME:
                raise InputError(f"a node's name has 1 to {_LONGEST_NAME} characters, not {quoted(name)}.")
            check_size(len(self.numbers) + 1, 0)
            self.numbers[name] = len(self.numbers)
        return self.numbers[name]

    def edge(self, tail: str, head: str, cost: object, both_ways: bool = False) -> None:
        one, other, paid = self.node(tail), self.node(head), amount("the cost", cost)
        self.ends.extend((one, other, other, one) if both_ways else (one, other))
        self.costs.extend((paid, paid) if both_ways else (paid,))
        self.edges += 1
        if self.edges > MOST_EDGES:
            check_size(0, self.edges)

    def known(self, role: str, name: str) -> int:
        if (name := composed(name)) not in self.numbers:
            raise unknown_node(role, name, self.numbers)
        return self.numbers[name]

    def estimate(self, name: str, value: object) -> None:
        h = amount(f"h of {quoted(name)}", value)
        if self.estimates.setdefault(self.known("h is given, but", name), h) != h:
            raise InputError(f"{quoted(name)} has two values of h. Keep one.")

    def place(self, name: str, x: object, y: object) -> None:
        point = amount("x", x, may_be_negative=True), amount("y", y, may_be_negative=True)
        if self.places.setdefault(self.known("a place is given, but", name), point) != point:
            raise InputError(f"{quoted(name)} has two places. Keep one.")

    def build(self) -> Network:
        """Of parallel edges, the cheapest is kept, in the place of the first."""
        if not self.edges:
            raise InputError("the graph has no edges. Add one, such as S -> G 3.")
        count, ends = len(self.numbers), np.frombuffer(self.ends, np.int32).reshape(-1, 2)
        keys = ends[:, 0].astype(np.int64) * count + ends[:, 1]
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        listed_at = order[firsts].astype(np.int32)
        costs = np.minimum.reduceat(np.frombuffer(self.costs)[order], firsts)
        estimates = np.zeros(count)
        estimates[list(self.estimates)] = list(self.estimates.values())
        places = np.array([self.places[node] for node in range(count)]) if len(self.places) == count else None
        names, tails, heads = tuple(self.numbers), ends[listed_at, 0], ends[listed_at, 1]
        digest = hashlib.sha256(ascii(names).encode())
        for part in (tails, heads, costs, listed_at, estimates, np.empty(0) if places is None else places):
            digest.update(part.tobytes())
        return Network(digest.hexdigest()[:16], names, tails, heads, costs, listed_at, estimates, places)
