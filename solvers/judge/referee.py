"""Holds a submission's answer against the truth, and says what went wrong."""

import functools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from solvers.judge.checker import BY_ROOMS, Checker, Steps, Unreadable, Walk
from solvers.judge.effort import Examiner
from solvers.judge.replies import UNSOLVABLE, Reply
from solvers.runtime.errors import Fault, UserCodeError
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.records import Judgement, State
from solvers.search.result import Limits, Run, Verdict, exceeds, format_apart, format_cost, same_cost
from solvers.search.settings import Settings
from solvers.search.solver import LocalSolver

_KEPT_OF_AN_ANSWER, _LONGEST_SHOWN_INPUT = 400, 20_000
_SIDE_BUDGET = 20_000_000  # nodes for each search that only explains
_ROUNDING = 1e-12


class Referee:
    """For one problem. Its searches are under the usual rules and budgets, whatever the batch's are."""

    def __init__(
        self,
        checker: Checker,
        make: Callable[[Problem, Settings], LocalSolver],
        settings: Settings,
        runs: Sequence[Run] = (),
    ) -> None:
        """`runs` are our own, which may have found the truth already."""
        self.checker, self._make, self._settings, self._runs = checker, make, settings, runs
        self._searched: dict[tuple[Problem, str], Run] = {}
        usual = replace(settings, limits=Limits(), trace=None, audits_large_spaces=False, measures_depth=False)
        usual = replace(usual, assumes_admissible=False)
        self.examiner = Examiner(checker, lambda: make(checker.problem, usual))

    def _search(self, checker: Checker, algorithm: str = "", budget: int | None = None) -> Run:
        key = checker.problem.under({}), algorithm or checker.prover
        if key not in self._searched:
            settings = Settings(
                Limits(budget), self._settings.large_tables, audits_large_spaces=False, measures_depth=False
            )
            self._searched[key] = self._make(key[0], settings).run(key[1])
        return self._searched[key]

    @functools.cached_property
    def truth(self) -> Verdict:
        known = Verdict.of(list(self._runs))
        if known.optimum is not None or known.status == "unsolvable":
            return known
        self._runs = [*self._runs, self._search(self.checker)]
        return Verdict.of(list(self._runs))

    def solution(self) -> Steps | None:
        """The best that is known, and that of A* among equals; or any. None if none is known."""
        if self.truth.status == "unsolvable":
            return None
        solved = [run for run in self._runs if run.cost is not None]
        if not solved and "construction" not in self.checker.problem.abilities:
            return None
        solved = solved or [self._search(self.checker, "constructive")]
        return self.checker.steps_of(min(solved, key=lambda run: (run.cost, run.entry.search.name != "astar")))

    def judge(self, reply: Reply) -> Run:
        try:
            return self._judged(reply)
        except UserCodeError as error:  # at a state that only this answer reaches
            run = self.checker.as_run(Algorithm.outside(reply.run_name or reply.who).name, None)
            run.judgement = Judgement(who=reply.who, by=reply.by, measured=[])
            run.message = f"The answer could not be judged, as the problem's own code failed on it. {error}"
            return run

    def _judged(self, reply: Reply) -> Run:
        name = Algorithm.outside(reply.run_name or reply.who).name
        measured = list(reply.counts)
        if reply.seconds is not None:
            measured.append("seconds")
        judgement = Judgement(who=reply.who, by=reply.by, measured=measured)
        if reply.by == "answer" and reply.marking.like:
            judgement["search"] = reply.marking.like

        is_a_sheet_without_moves = reply.by == "answer" and reply.answer is None
        is_only_a_cost = reply.by == "program" and reply.cost is not None
        if is_a_sheet_without_moves or is_only_a_cost:
            return self._without_a_path(name, reply, judgement)

        run = self._outcome(name, reply, judgement)
        run.expanded = reply.counts.get("expanded", 0)
        run.generated = reply.counts.get("generated", 0)
        run.seconds = reply.seconds or 0
        if reply.has_more_lines and judgement.get("fault") in ("unreadable", "short"):
            run.message += " Only the last line that is no key=value is read."
        self._keep_evidence_of_a_failure(run, reply, judgement)
        self.examiner.examine(self.weigh(run, judgement), reply)
        return run

    def _keep_evidence_of_a_failure(self, run: Run, reply: Reply, judgement: Judgement) -> None:
        """Add to the judgement what its author needs to find the fault: the input, or what the program printed."""
        was_stopped = run.status == "limit" and reply.fault
        if was_stopped:
            question = self.checker.question()
            if len(question) <= _LONGEST_SHOWN_INPUT:
                judgement["question"] = question
        if run.status in ("wrong", "error", "limit") and reply.errors:
            judgement["errors"] = reply.errors
        if judgement.get("fault") == "silent" and reply.output.strip():
            judgement["output"] = reply.output.strip()
        if run.status == "wrong" and reply.answer:
            judgement["answer"] = reply.answer[:_KEPT_OF_AN_ANSWER]
            if len(reply.answer) > _KEPT_OF_AN_ANSWER:
                judgement["answer"] += "…"

    def _without_a_path(self, name: str, reply: Reply, judgement: Judgement) -> Run:
        """A sheet may give only orders or costs, and a function a cost. If right, our own path stands for theirs."""
        judgement["lacks_moves"] = True
        run = self.weigh(self.checker.as_run(name, None), judgement)
        run.expanded, run.seconds = reply.counts.get("expanded", 0), reply.seconds or 0
        run.generated = reply.counts.get("generated", 0)
        self.examiner.examine(run, reply)
        if "fault" in judgement or self.truth.status == "unsolvable":
            return replace(run, status="wrong" if "fault" in judgement else "unsolvable")
        ours = self.examiner.marker(reply.marking.like).run if reply.marking.like else None
        steps = self.checker.steps_of(ours) if ours and ours.cost is not None else self.solution()
        return replace(
            self.checker.as_run(name, steps),
            judgement=judgement,
            lower_bound=run.lower_bound,
            expanded=run.expanded,
            generated=run.generated,
            seconds=run.seconds,
        )

    def weigh(self, run: Run, judgement: Judgement) -> Run:
        """Give the run its judgement, with the optimum and by how much a legal path misses it."""
        run.judgement, optimum = judgement, self.truth.optimum
        run.lower_bound = max(run.lower_bound, self.truth.lower_bound)
        if optimum is not None:
            judgement["optimum"] = optimum
            if run.cost is not None and not same_cost(run.cost, optimum):
                run.message = f"{self._detour(run, optimum, judgement)} {run.message}".strip()
        run.optimal = Verdict.of([run]).is_optimal(run.cost)
        return run

    def _outcome(self, name: str, reply: Reply, judgement: Judgement) -> Run:
        checker, run = self.checker, self.checker.as_run(name, None)
        is_unsolvable = self.truth.status == "unsolvable"

        def failed(fault: Fault, message: str) -> Run:
            run.status = "limit" if fault == "time" else "error" if reply.fault or fault == "silent" else "wrong"
            judgement["fault"], run.message = fault, message
            return run

        if reply.fault:
            return failed(reply.fault, f"The program {reply.ending}.")
        if reply.actions is not None:
            return self._of_the_steps(name, reply, judgement, failed)
        has_an_empty_line = re.search(r"\n\s*\n(\S+=.*\n?)*$", reply.output)
        if (
            (reply.answer is None or has_an_empty_line)
            and checker.walk(checker.read("")).arrives
            and not self._is_a_path(reply)
        ):
            return checker.as_run(name, checker.read(""))
        if reply.answer is None:
            return failed(
                "silent",
                "The program ended without printing an answer"
                + (", on a line that is no key=value." if reply.output.strip() else "."),
            )
        if UNSOLVABLE.fullmatch(reply.answer or ""):
            if is_unsolvable:
                run.status = "unsolvable"
                return run
            optimum = self.truth.optimum
            if self.truth.best is None and "construction" not in checker.problem.abilities:
                run.message = (
                    "It calls the problem unsolvable, which our own search could not settle within its budget."
                )
                return run
            way = "it can be solved" if optimum is None else f"it can be solved {self._at(optimum)}"
            return failed("solvable", f"It calls the problem unsolvable, but {way}.")
        return self._of_the_steps(name, reply, judgement, failed)

    def _of_the_steps(self, name: str, reply: Reply, judgement: Judgement, failed: Callable[[Fault, str], Run]) -> Run:
        checker, is_unsolvable = self.checker, self.truth.status == "unsolvable"
        claim = "The problem is unsolvable, so that is the only right answer. " if is_unsolvable else ""
        try:
            steps = checker.read(reply.answer or "") if reply.actions is None else checker.steps_from(reply.actions)
        except Unreadable as error:
            return failed("unreadable", f"{claim}The answer cannot be read: {error}, or the word unsolvable.")
        walk = checker.walk(steps)
        if walk.arrives:
            return checker.as_run(name, steps)
        mistake, undone = self._mistake(steps)
        if mistake == BY_ROOMS and reply.by == "answer":  # as a handout's thin walls show the maze
            return checker.as_run(name, undone)
        words = claim + self._stumble(steps, walk, judgement)
        if mistake:
            judgement["mistake"] = mistake
        return failed("illegal" if walk.tried else "short", f"{words} {mistake}".strip())

    def _is_a_path(self, reply: Reply) -> bool:
        try:
            return bool(self.checker.read(reply.answer or ""))
        except Unreadable:
            return False

    def _at(self, cost: float) -> str:
        moves = f"in {format_cost(cost)} move{'s' if cost != 1 else ''}"
        return moves if self.checker.problem.cost_is_moves else f"at a cost of {format_cost(cost)}"

    def _locate(self, steps: Steps, made: int, judgement: Judgement) -> tuple[State, str]:
        """Note the place after this many moves. Give its state, and that in words."""
        problem = self.checker.problem
        states = self.checker.states(steps, max(0, made + 1 - self.checker.kept_states), made)
        judgement["step"], judgement["states"] = made + 1, list(map(problem.as_json, states))
        label = problem.label(judgement["states"][-1])
        return states[-1], label if len(label) <= 80 else "the board that is drawn"

    def _stumble(self, steps: Steps, walk: Walk, judgement: Judgement) -> str:
        state, place = self._locate(steps, max(walk.legal, 0), judgement)
        if walk.tried:
            judgement["tried"] = walk.tried
            if walk.legal < 0:
                return f"Its first node, {walk.tried}, {walk.obstacle}."
            return f"Move {walk.legal + 1:,} is illegal: {self._going(walk.tried)} from {place} {walk.obstacle}."
        moves = f"{walk.legal:,} move{'s' if walk.legal != 1 else ''}"
        rest = None if self.truth.optimum is None else self._rest(state).cost
        from_there = f" From there the goal is reached {self._at(rest)}." if rest else ""
        return f"The path stops short: after {moves} it is at {place}, which is not the goal.{from_there}"

    def _going(self, move: str) -> str:
        return self.checker.going + move

    def _rest(self, state: State) -> Run:
        return self._search(self.checker.starting_at(state), budget=_SIDE_BUDGET)

    def _mistake(self, steps: Steps) -> tuple[str, Steps]:
        """In words, and the steps with it undone."""
        found = (
            (words, undone) for words, checker, undone in self.checker.mistakes(steps) if checker.walk(undone).arrives
        )
        return next(found, ("", steps))

    def _detour(self, run: Run, optimum: float, judgement: Judgement) -> str:
        checker, cost, steps = self.checker, run.cost or 0, self.checker.steps_of(run)
        judgement["fault"] = "longer"
        if checker.problem.cost_is_moves:
            words = f"It takes {cost:,.0f} moves, {cost - optimum:,.0f} more than the shortest path's {optimum:,.0f}."
        else:
            paid, least = format_apart(cost, optimum)
            words = f"It costs {paid}, {format_cost(cost - optimum)} more than the optimum of {least}."
        if (made := self._last_on_a_shortest_path(run, steps, optimum)) is not None:
            state, place = self._locate(steps, made, judgement)
            judgement["tried"], rest = run.actions[made], self._rest(state)
            words += f" Move {made + 1:,}, {self._going(judgement['tried'])} from {place}, "
            words += "is the first to leave every shortest path"
            if rest.steps:
                judgement["better"] = rest.actions[0]
                words += f"; {self._going(judgement['better'])} keeps to one."
            else:
                words += ": it was at the goal." if rest.steps == 0 else "."
        for mistake, misjudged in checker.blind_to_costs():
            best = self._search(misjudged) if misjudged else self._search(checker, "bfs")
            if misjudged:
                explains = same_cost(misjudged.as_run("", steps).cost or 0, best.cost or 0)
            else:  # to count moves leads astray only where the cheapest path has more of them
                explains = run.steps == best.steps != checker.as_run("", self.solution()).steps
            if explains:
                judgement["mistake"] = mistake
                return f"{words} {mistake}"
        return words

    def _last_on_a_shortest_path(self, run: Run, steps: Steps, optimum: float) -> int | None:
        """In moves. A path that has left every shortest path is on none later, so halving finds it."""
        spent = np.append(0, np.cumsum(self.checker.problem.costs_along(run)))
        rounding = _ROUNDING * math.sqrt(len(spent))
        on, off = 0, min(len(spent) - 1, int(np.sum(~exceeds(spent, optimum, rounding))))
        while off - on > 1:
            middle = (on + off) // 2
            rest = self._rest(self.checker.states(steps, middle, middle)[0])
            least = math.inf if rest.status == "unsolvable" else rest.lower_bound
            if exceeds(spent[middle] + least, optimum, rounding):
                off = middle
            elif rest.cost is None:
                return None
            else:
                on = middle
        return on
