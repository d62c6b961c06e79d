"""The conventions by which one course's searches differ from another's."""

import dataclasses
import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError, quoted
from solvers.search.catalogue import Search
from solvers.search.directions import NAMES

# For each option, its values and what they mean. The first is the default.
CHOICES = {
    "ties": {
        "newest": "Ties go to the state added last.",
        "oldest": "Ties go to the state added first.",
        "lowest-h": "Ties go to the lowest h, and then to the state added last.",
        "name": "Ties go to the state whose name comes first.",
    },
    "dfs": {
        "first": "Depth-first search explores the first successor first.",
        "last": "Depth-first search pushes the successors in order, and so explores the last first.",
    },
    "requeue": {
        "yes": "It pushes a state again even if that is already waiting.",
        "no": "It does not push a state that is already waiting.",
    },
    "goal-test": {
        "taken": "The goal is recognised when it is taken off the frontier.",
        "generated": "BFS and DFS recognise the goal as soon as it is generated.",
    },
    "repeats": {
        "closed": "Expanded states are remembered (graph search).",
        "path": "Only a state's own ancestors are avoided (tree search).",
    },
    "reopen": {
        "yes": "A* expands a state again if it finds a cheaper way to it.",
        "no": "A* never expands a state twice, even if it finds a cheaper way to it.",
    },
    "count-goal": {"yes": "The goal counts as expanded.", "no": "The goal does not count as expanded."},
}
PRESETS = {
    "cs188": {"order": "UDRL", "ties": "oldest", "dfs": "last", "reopen": "no", "count-goal": "no"},
    "cs50": {"order": "UDLR", "ties": "oldest", "dfs": "last", "requeue": "no"},
}
RULE_OPTIONS = ("rules", "order", *CHOICES)
GRAPH_ORDERS = {"listed": "in the order in which their edges are listed", "name": "in alphabetical order"}
_POINTS = str.maketrans("NSWE", "UDLR")


class Ordering(NamedTuple):
    """What order= lists on a kind of problem."""

    lists: Literal["directions", "edges", "actions"]
    of_presets: tuple[tuple[str, str], ...] = ()  # where a course's order differs from the one that it has in a maze


_AS_LISTED = tuple((name, "listed") for name in PRESETS)
BY_DIRECTION, BY_EDGE, BY_ACTION = (
    Ordering("directions"),
    Ordering("edges", _AS_LISTED),
    Ordering("actions", _AS_LISTED),
)


@dataclass(frozen=True)
class SearchRules:
    order: tuple[str, ...] = ()  # the moves, or one of GRAPH_ORDERS; empty for the usual
    ties: str = "newest"
    dfs: str = "first"
    requeue: str = "yes"
    goal_test: str = "taken"
    repeats: str = "closed"
    reopen: str = "yes"
    count_goal: str = "yes"
    preset: str = ""  # the one that has just these rules, on the problem's kind

    @classmethod
    def of(cls, options: Mapping[str, str], ordering: Ordering) -> "SearchRules":
        """A preset, and then the single options."""
        given = {name: options[name].lower() for name in RULE_OPTIONS if name in options}
        _check("rules", given, PRESETS)
        rules = cls._spelt_out(_preset(given.pop("rules", ""), ordering) | given, ordering)
        preset = next((name for name in PRESETS if rules == cls._spelt_out(_preset(name, ordering), ordering)), "")
        return dataclasses.replace(rules, preset=preset)

    def changed_by(self, options: Mapping[str, str], ordering: Ordering) -> "SearchRules":
        """A preset among the options replaces all of these rules."""
        kept = {} if "rules" in options else {name: self.value(name) for name in self.changed}
        return SearchRules.of(kept | dict(options), ordering)

    @classmethod
    def _spelt_out(cls, given: dict[str, str], ordering: Ordering) -> "SearchRules":
        for name, choices in CHOICES.items():
            _check(name, given, choices)
        if ordering.lists == "edges" or (ordering.lists == "actions" and given.get("order", "listed") in GRAPH_ORDERS):
            _check("order", given, GRAPH_ORDERS)
            order: tuple[str, ...] = ("name",) if given.pop("order", "") == "name" else ()
        elif ordering.lists == "actions":
            order = _actions(given.pop("order"))
        else:
            order = _moves(given.pop("order", "ULRD"))
        return cls(order, **{name.replace("-", "_"): value for name, value in given.items()})

    def value(self, option: str) -> str:
        if option == "order":
            return "".join(self.order[:4]) if self.order[4:] == NAMES[4:] else ",".join(self.order)
        return getattr(self, option.replace("-", "_"))

    @functools.cached_property
    def changed(self) -> list[str]:
        """The options that are not at their default."""
        return [name for name in RULE_OPTIONS[1:] if self.value(name) != USUAL.value(name)]

    def limited_to(self, options: frozenset[str]) -> "SearchRules":
        """As a search that knows only these options follows them."""
        if self == USUAL:
            return self
        unknown = (name.replace("-", "_") for name in self.changed if name not in options)
        return dataclasses.replace(self, **{name: getattr(USUAL, name) for name in unknown})

    @functools.cached_property
    def name(self) -> str:
        """As options; nothing for the usual rules."""
        if self.preset:
            return f"rules={self.preset}"
        return " ".join(f"{name}={self.value(name)}" for name in self.changed)

    @property
    def suffix(self) -> str:
        """For a folder's name."""
        if self.preset:
            return f"-{self.preset}"
        return f"-rules{fingerprint(self.name)[:8]}" if self.changed else ""

    def forbid_reopening(self, search: Search) -> bool:
        """Then the search keeps its promise only under a consistent heuristic."""
        return self.reopen == "no" and self.repeats == "closed" and "reopen" in search.follows

    def moves(self, backwards: bool = False) -> tuple[int, ...]:
        """All eight, in the order in which they are tried."""
        return tuple(map(NAMES.index, self.order) if self.order else range(len(NAMES)))[:: -1 if backwards else 1]

    def sentence(self, option: str) -> str:
        return CHOICES[option][self.value(option)]


USUAL = SearchRules()


def _preset(name: str, ordering: Ordering) -> dict[str, str]:
    options = dict(PRESETS.get(name, {}))
    if order := dict(ordering.of_presets).get(name):
        options["order"] = order
    return options


def _check(name: str, given: Mapping[str, str], choices: Mapping[str, object]) -> None:
    if name in given and given[name] not in choices:
        raise InputError(f"{name}= cannot be {quoted(given[name])}. Choose from {', '.join(choices)}.")


def _actions(text: str) -> tuple[str, ...]:
    """Of a user's problem: names split by commas, or a word of direction letters."""
    return tuple(text.upper() if re.fullmatch("[udlrnsew]{4}", text) else (name.strip() for name in text.split(",")))


def _moves(text: str) -> tuple[str, ...]:
    """The four straight moves and any diagonals. Diagonals that are left out come last."""
    letters = text.upper().translate(_POINTS)
    named = re.split(r"[\s,]+", letters) if re.search(r"[\s,]", letters) else list(letters)
    if len(set(named)) < len(named) or not set(NAMES[:4]) <= set(named) <= set(NAMES):
        raise InputError(
            f"order= cannot be {quoted(text)}. Name each of U, L, R and D once, as in UDLR or U,UR,R,DR,D,DL,L,UL."
        )
    order = tuple(dict.fromkeys([*named, *NAMES]))
    return () if order == NAMES else order
