"""Marks how an answer was found: its order of expansion, its count, and the cost that a sheet states."""

import functools
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from solvers.judge.checker import Checker
from solvers.judge.orders.disciplines import MISTAKES, in_words
from solvers.judge.orders.marker import OrderMarker
from solvers.judge.replies import UNSOLVABLE, Reply
from solvers.runtime.errors import Fault, quoted
from solvers.search.algorithm import Algorithm
from solvers.search.records import Judgement, OrderMark
from solvers.search.result import Run, Verdict, format_apart, format_cost
from solvers.search.solver import LocalSolver

_MANY_TIMES, _MANY_MORE = 5, 100  # expansions, beside ours
_TWO_DECIMALS, _MOST_ROUNDED_AWAY = 0.006, 0.05  # the second is a share of the cost
_AMOUNT = re.compile(r"[^\d-]*(\d[\d., ']{0,30}?)(e[-+]?\d{1,2})?(?![\d.,]\d)\D*", re.IGNORECASE)  # with any unit
_NO_ORDER = "No expand= line was printed, so the order of expansion could not be marked."
_SOUND_BUT_LONGER = "The order of expansion is sound. Look at what becomes of a cheaper way to a known state."


class Examiner:
    """For one problem, under its line's rules."""

    def __init__(self, checker: Checker, new_solver: Callable[[], LocalSolver]) -> None:
        self._checker, self._problem, self._solver = checker, checker.problem, functools.cache(new_solver)
        self._markers: dict[str, OrderMarker] = {}

    def marker(self, search: str) -> OrderMarker:
        if search not in self._markers:
            self._markers[search] = OrderMarker(self._checker, Algorithm.named(search), self._solver())
        return self._markers[search]

    @property
    def usual_search(self) -> str:
        return f"astar-{self._problem.usual_heuristic}".rstrip("-")

    def note_our_count(self, judgement: Judgement) -> None:
        ours = self.marker(self.usual_search).run
        if ours.status != "limit":
            judgement["our_count"] = ours.expanded

    def examine(self, run: Run, reply: Reply) -> None:
        """Add to the run's judgement and its message."""
        judgement, like = run.judgement, reply.marking.like
        assert judgement is not None
        is_right = run.status in ("solved", "unsolvable")
        if like:
            self._ask_what_it_promises(self.marker(like).run, run, judgement)
        if like and (reply.order is not None or (reply.by == "program" and is_right)):
            judgement["order"] = self._order(reply)
            _tell_of_the_order(run, judgement, reply.by)
        if reply.cost is not None:
            self._mark_the_cost(run, reply, judgement)
        if reply.by == "program" and "expanded" in reply.counts and is_right:
            self.note_our_count(judgement)
            self._remark_on_the_count(reply, judgement)

    def _ask_what_it_promises(self, ours: Run, run: Run, judgement: Judgement) -> None:
        """A longer path is no fault of a search that does not promise the cheapest."""
        if ours.entry.search.finds_the_cheapest(self._problem.even_steps) and Verdict.of([ours]).is_optimal(ours.cost):
            judgement["must_be_optimal"] = True
        elif judgement.get("fault") == "longer":
            for detail in ("fault", "mistake", "step", "states", "tried", "better"):
                judgement.pop(detail, None)  # type: ignore[misc]
            paid, least = format_apart(run.cost or 0, judgement["optimum"])
            run.message = f"It costs {paid}. The optimum is {least}, but {ours.entry.title} does not promise that."

    def _order(self, reply: Reply) -> OrderMark:
        marking, given = reply.marking, reply.order
        has_a_table = reply.by != "program" and bool(marking.steps)
        is_known_at_once = not has_a_table and not self.marker(marking.like).run.taken
        needs_no_search = is_known_at_once or self._problem.is_goal(self._problem.start)
        if not given and needs_no_search:
            return OrderMark(like=marking.like, steps=0, right=0, share=1)
        if given is None:
            return OrderMark(like=marking.like, steps=0, right=0, share=0, message=_NO_ORDER)
        order = self._checker.names_in(given) if isinstance(given, str) else given
        return self.marker(marking.like).mark(order, marking, reply.by == "program", has_ended=not reply.fault)

    def _mark_the_cost(self, run: Run, reply: Reply, judgement: Judgement) -> None:
        """Where ties are free and the search promises nothing, it is the cost of the student's own path."""
        cost, text = judgement.get("optimum"), (reply.cost or "").strip()
        if reply.marking.like and not judgement.get("must_be_optimal"):
            is_their_own = run.cost is not None and not reply.marking.is_exact(is_of_code=False)
            cost = run.cost if is_their_own else self.marker(reply.marking.like).run.cost
        if cost is None:
            says_none = bool(UNSOLVABLE.fullmatch(text)) or text.lower() in ("-", "none", "inf", "∞")
            is_right = says_none if text else run.status == "unsolvable"  # then there is no cost to give
        else:
            is_right = _states(text, cost)
        judgement["is_cost_right"] = is_right
        if not is_right:
            truth = "there is no path" if cost is None else f"it is {format_cost(cost)}"
            _blame(run, "cost", f"The cost is given as {quoted(text)}, but {truth}." if text else "No cost is given.")

    def _remark_on_the_count(self, reply: Reply, judgement: Judgement) -> None:
        ours, theirs = self.marker(reply.marking.like or self.usual_search).run, reply.counts["expanded"]
        if ours.status != "limit" and theirs >= max(_MANY_TIMES * ours.taken, ours.taken + _MANY_MORE):
            times = f"{theirs / max(ours.expanded, 1):,.0f} times the {ours.expanded:,} of our {ours.entry.title}"
            again = len(reply.order) - len(set(reply.order)) if reply.order else 0
            repeats = f" Of those, {again:,} had been expanded before." if again else ""
            judgement["remark"] = f"It expanded {theirs:,} states, {times}.{repeats}"


def _tell_of_the_order(run: Run, judgement: Judgement, by: str) -> None:
    order = judgement["order"]
    if judgement.get("fault") == "longer" and order["steps"]:  # the order tells more of the cause than the path does
        run.message = run.message.replace(judgement.pop("mistake", ""), "").strip()
        if "message" not in order and by == "program":
            run.message += f" {_SOUND_BUT_LONGER}"
    if "message" in order:
        # Code has other runs, and a mistake is named only if it fits them all.
        fits = order.get("fits", []) if by == "answer" and order["steps"] > 1 else []
        _blame(run, "order", f"{order['message']} {in_words(fits)}".strip())
        if len(fits) == 1:
            judgement.setdefault("mistake", MISTAKES[fits[0]])


def _states(text: str, cost: float) -> bool:
    """Whether a sheet's cell gives this cost. A comma or a point may be the decimal one, or stand between thousands."""
    found = _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text))
    if not found:
        return False
    digits, exponent = found[1].rstrip("., '"), found[2] or ""
    readings = [digits.replace(",", ".")]
    if grouped := re.fullmatch(r"([1-9]\d{0,2}(?:([., '])\d{3})+)(?:[.,](\d+))?", digits):
        readings.append(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}")
    for reading in filter(re.compile(r"\d+\.?\d*").fullmatch, readings):
        number, slack = Decimal(reading + exponent), min(_TWO_DECIMALS, _MOST_ROUNDED_AWAY * cost)
        if exponent and len(number.as_tuple().digits) > 2:  # a spreadsheet has rounded it
            slack = max(slack, 10.0 ** int(number.as_tuple().exponent) / 2)
        if abs(float(number) - cost) <= slack:
            return True
    return False


def _blame(run: Run, fault: Fault, words: str) -> None:
    """A fault of the path comes first."""
    assert run.judgement is not None
    run.judgement.setdefault("fault", fault)
    run.message = f"{run.message} {words}".strip()
