"""An algorithm is a value: a search, and perhaps a heuristic, rules, and a number for the search's parameter."""

import difflib
import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from solvers.runtime.errors import InputError, quoted
from solvers.search.catalogue import HEURISTICS, OTHER_NAMES, OUTSIDE, SEARCHES, Search, heuristic_title
from solvers.search.rules import BY_ACTION, GRAPH_ORDERS, RULE_OPTIONS, SearchRules

_MOST_SWEPT = 24
_BY = "by:"  # keeps the names that users give apart from ours, whatever they are
_RULES = re.compile(r"\[\s*([\w-]+\s*=[^]]*)]")


@dataclass(frozen=True)
class Algorithm:
    search: Search
    heuristic: str | None = None
    value: float | None = None
    rules: tuple[tuple[str, str], ...] = ()  # options that it follows in place of the problem's
    who: str = ""  # in place of all that: whose program or answer it is

    @staticmethod
    def outside(who: str) -> "Algorithm":
        return Algorithm(OUTSIDE, who=who)

    @staticmethod
    @functools.cache
    def named(name: str) -> "Algorithm":
        """Split a name such as weighted-astar-pdb[ties=oldest]@3. Any word passes as the heuristic; see `typed`."""
        if name.startswith(_BY):
            return Algorithm.outside(name.removeprefix(_BY))
        rules = _RULES.search(name)
        name, at, value = _RULES.sub("", name, count=1).partition("@")
        name = OTHER_NAMES.get(name, name)
        for search in SEARCHES.values():
            if name == search.name or (search.informed and name.startswith(search.name + "-")):
                heuristic = name[len(search.name) + 1 :] if name != search.name else None
                return Algorithm(
                    search, heuristic, _value(search, value) if at else None, _rules(search, rules[1]) if rules else ()
                )
        raise InputError(f"no algorithm is named {quoted(name)}. {_choices(name, SEARCHES)}")

    @staticmethod
    def typed(
        names: str, user_heuristics: Iterable[str], kinds_for: Callable[[Search], list[str]]
    ) -> tuple["Algorithm", ...]:
        """What a user typed, in either letter case: names split by commas, each perhaps a sweep such as @1/2/4.

        A * in place of the heuristic stands for each of the user's. One of ours must belong to a kind that
        the search applies to.
        """
        own, algorithms = {heuristic.lower(): heuristic for heuristic in user_heuristics}, []
        for name in split_names(names.lower().strip(", ")):
            rules = "".join(found[0] for found in _RULES.finditer(name))
            stem, at, values = _RULES.sub("", name).strip().partition("@")
            if values.count("/") >= _MOST_SWEPT:
                raise InputError(f"a sweep is past the limit of {_MOST_SWEPT} values.")
            stems = [stem[:-1] + heuristic for heuristic in own] if own and stem.endswith("-*") else [stem]
            algorithms += [
                Algorithm.named(one + rules + at + value)._checked(own, kinds_for)
                for one in stems
                for value in values.split("/")
            ]
        return tuple(algorithms)

    def _checked(self, own: dict[str, str], kinds_for: Callable[[Search], list[str]]) -> "Algorithm":
        if self.who:
            raise InputError(f"no algorithm is named {quoted(self.name)}. {_choices(self.name, SEARCHES)}")
        if self.heuristic in own:
            return replace(self, heuristic=own[self.heuristic])
        known = {entry.name: None for entry in HEURISTICS if entry.kind in kinds_for(self.search)}
        if self.heuristic is not None and self.heuristic not in known:
            choices = _choices(self.heuristic, [*known, *own.values()])
            raise InputError(f"{self.search.name} has no heuristic {quoted(self.heuristic)}. {choices}")
        return self

    @functools.cached_property
    def name(self) -> str:
        if self.who:
            return _BY + self.who
        name = f"{self.search.name}-{self.heuristic}" if self.heuristic else self.search.name
        if self.rules:
            name += f"[{','.join(map('='.join, self.rules))}]"
        return name if self.value is None else f"{name}@{self.value:.10g}"

    @property
    def written(self) -> str:
        """Its name in the files that users read."""
        return self.who or self.name

    @functools.cached_property
    def title(self) -> str:
        if self.who:
            return self.who
        details = [heuristic_title(self.heuristic)] if self.heuristic else []
        if self.search.parameter and self.value is not None:
            details.append(f"{self.search.parameter.name} {self.value:,.10g}")
        details += map("=".join, self.rules)
        return f"{self.search.title} ({', '.join(details)})" if details else self.search.title

    @property
    def family(self) -> "Algorithm":
        """What the members of a sweep share."""
        return replace(self, value=None)

    @property
    def setting(self) -> float:
        """The parameter as it is in force; 1 where there is none."""
        return self.value or (self.search.parameter.default if self.search.parameter else 1)

    @property
    def g_weight(self) -> float:
        return self.search.g_weight

    @property
    def h_weight(self) -> float:
        is_weighted = self.search.parameter is not None and self.search.parameter.name == "weight"
        return self.setting if is_weighted else self.search.h_weight

    @property
    def formula(self) -> str:
        """How f is made from g and h."""
        terms = ((self.g_weight, "g"), (self.h_weight, "h"))
        return " + ".join(f"{weight:g}{name}" if weight != 1 else name for weight, name in terms if weight)

    @property
    def description(self) -> str:
        return self.search.description.format(f"{self.setting:,.10g}")

    @property
    def takes(self) -> str:
        return self.search.takes.format(f"{self.setting:,.10g}")

    @functools.cached_property
    def rank(self) -> tuple[int, int, str, float]:
        """Sorts algorithms into the order of the catalogue."""
        names = [heuristic.name for heuristic in HEURISTICS]
        place = names.index(self.heuristic) if self.heuristic in names else len(names)
        return [*SEARCHES, OUTSIDE.name].index(self.search.name), place, self.family.name.casefold(), self.value or 0


def split_names(text: str) -> list[str]:
    """At the commas, but for those among a search's rules."""
    return [name.strip() for name in re.split(r",(?![^[]*])", text)]


def sweeps_among(names: Iterable[str]) -> dict[Algorithm, list[Algorithm]]:
    """The families that ran with several values, each with its members in rising order."""
    families: dict[Algorithm, list[Algorithm]] = {}
    for algorithm in sorted(map(Algorithm.named, names), key=lambda algorithm: algorithm.setting):
        families.setdefault(algorithm.family, []).append(algorithm)
    return {family: members for family, members in families.items() if len(members) > 1}


def _value(search: Search, text: str) -> float:
    parameter = search.parameter
    if parameter is None:
        takers = ", ".join(search.name for search in SEARCHES.values() if search.parameter)
        raise InputError(f"{search.name} takes no value after @. Only {takers} do.")
    value = float(text) if re.fullmatch(r"(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?", text.strip(), re.ASCII) else 0
    if not 0 < value <= parameter.most or (parameter.is_whole and value % 1):
        number = "whole number" if parameter.is_whole else "number"
        raise InputError(
            f"the {parameter.name} of {search.name} must be a {number} above 0 and up to "
            f"{parameter.most:,.0f}, not {quoted(text)}."
        )
    return float(f"{value:.10g}")


def _rules(search: Search, text: str) -> tuple[tuple[str, str], ...]:
    """In one order, however they were typed."""
    _, *parts = re.split(r"([\w-]+)\s*=", text)
    given = {name: value.strip(" ,;") for name, value in zip(parts[::2], parts[1::2])}
    followed = [name for name in RULE_OPTIONS if name in search.follows or (name == "rules" and search.follows)]
    for name in given.keys() - followed:
        choices = f"It follows {', '.join(followed)}." if followed else "It follows none."
        raise InputError(f"{search.name} has no rule {quoted(name)}. {choices}")
    if 2 * len(given) < len(parts):
        raise InputError(f"{search.name} has a rule twice in {quoted(text)}. Keep one.")
    SearchRules.of(given, BY_ACTION)  # which takes any order; whether that fits is for each problem to say
    if given.get("order", "listed") not in GRAPH_ORDERS:
        given["order"] = given["order"].upper()
    return tuple((name, given[name]) for name in followed if name in given)


def _choices(typed: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(typed, list(names), n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(names)}."
