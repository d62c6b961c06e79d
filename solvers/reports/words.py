"""Results as sentences."""

import math
import textwrap
from collections.abc import Iterable, Sequence

from solvers.search.problem import Problem
from solvers.search.records import Audit, Counterexample, SoftLocks, Test
from solvers.search.result import Run, Verdict, format_cost, same_cost


def counted(count: float, noun: str) -> str:
    return f"{format_cost(count)} {noun}{'' if count == 1 else 's'}"


LONGEST_DRAWN_NAME = 22


def numbers_for(names: Iterable[str]) -> dict[str, str]:
    """What stands in a drawing for each name that does not fit there."""
    too_long = (name for name in dict.fromkeys(names) if len(name) > LONGEST_DRAWN_NAME)
    return {name: f"#{number}" for number, name in enumerate(too_long, 1)}


def figure(value: float | None, decimals: int = 0, unit: float = 1) -> str:
    """For a table, where NaN is a value that there is none of."""
    return "–" if value is None or math.isnan(value) else f"{value * unit:,.{decimals}f}"


def as_text_cell(text: str) -> str:
    """A spreadsheet would take a cell that begins like this for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def verdict_sentence(problem: Problem, runs: list[Run], verdict: Verdict) -> str:
    in_moves = problem.cost_is_moves

    def amount(cost: float) -> str:
        return counted(cost, "move") if in_moves else f"a cost of {format_cost(cost)}"

    condition = " if the heuristic is admissible" if verdict.is_assumed else ""
    bound = f" Any solution takes at least {amount(verdict.lower_bound)}{condition}." if verdict.lower_bound else ""
    if not runs and verdict.best is None:
        return "None of the chosen algorithms applies to this problem."
    if verdict.best is not None:
        solved = f"Solved {'in' if in_moves else 'at'} {amount(verdict.best)}"
        if all(run.cost != verdict.best for run in runs):
            solved += " by the known solution"
        best = "shortest" if in_moves else "cheapest"
        if verdict.optimum is not None:
            return f"{solved}, {best}{condition}." if condition else f"{solved}, proven {best}."
        if verdict.known_optimum is None:
            return f"{solved}, not proven {best}.{bound}"
        if verdict.is_optimal(verdict.best):
            return f"{solved}, which is the published optimum."
        optimum = "published optimum" if verdict.refereed is None else "optimum"
        return f"{solved}. The {optimum} is {format_cost(verdict.known_optimum)}."
    if verdict.status == "unsolvable":
        reason = next((run.reason for run in runs if run.reason), "no path leads to the goal")
        return f"Unsolvable: {reason}."
    if verdict.status == "error":
        if any(run.status == "wrong" for run in runs):
            return "No result: every run was wrong or had an error."
        return "No result: every run had an error."
    return f"Not solved within the limits.{bound}"


def calls_sentence(run: Run) -> str:
    """The time spent in a user's heuristic, where Python called it."""
    if not run.heuristic_calls or run.heuristic_seconds is None:
        return ""
    calls = f"{counted(run.heuristic_calls, 'call')} of the heuristic took {run.heuristic_seconds * 1000:,.2f} ms"
    return f"{calls}{', before the search' if run.heuristic_seconds > run.seconds else ''}."


def reach_failure(sealed_off: int | None, first: Sequence[int] = ()) -> str:
    """Why reach=all fails, or nothing."""
    if sealed_off is None:
        return "what the start reaches could not be found"
    return (
        f"the start cannot reach {counted(sealed_off, 'open cell')}, such as {first[0]},{first[1]}"
        if sealed_off
        else ""
    )


def soft_lock_sentence(found: SoftLocks) -> str:
    states, dead = counted(found["states"], "state"), found["dead"]
    if not found["is_whole"]:
        told = f"At least {dead:,} of them can no longer win." if dead else "None of them is known to be a soft lock."
        return f"Only {states} were listed; a larger --max-nodes lists more. {told}"
    if not dead:
        return f"No soft lock: the goal can be reached from each of the {states} that the start reaches."
    return f"Of the {states} that the start reaches, {dead:,} can no longer win."


def soft_lock_failure(found: SoftLocks | None) -> str:
    """Why softlocks=none fails, or nothing."""
    if found is None:
        return "its states could not be listed, so soft locks are not ruled out"
    if found["dead"]:
        count = f"{'' if found['is_whole'] else 'at least '}{found['dead']:,} of {counted(found['states'], 'state')}"
        if not found["actions"]:
            return f"it cannot be won from its start: {count} can no longer win"
        way = textwrap.shorten(" ".join(found["actions"]), 200, placeholder=" …")
        return f"it has a soft lock: {count} can no longer win, such as {found['state']}, after {way}"
    if found["is_whole"]:
        return ""
    return (
        f"only {counted(found['states'], 'state')} could be listed, so soft locks are not ruled out. Raise --max-nodes"
    )


def contrast_sentence(problem: Problem, runs: list[Run]) -> str:
    """What a heuristic saved, between runs that both proved the optimum."""
    proofs = [run for run in runs if _proves_its_cost(run)]
    if not problem.has_estimates:  # then the usual heuristic is 0, and informs no search
        proofs = [run for run in proofs if run.entry.heuristic != problem.usual_heuristic]
    informed = [run for run in proofs if run.entry.heuristic]
    if not informed:
        if not problem.has_estimates and any(run.entry.heuristic == problem.usual_heuristic for run in runs):
            return "No h is given, so the searches that use one took it for 0 everywhere."
        return ""
    best = min(informed, key=lambda run: run.expanded)
    if blind := _first_blind(proofs):
        return _saving_sentence(best, blind)
    return f"{best.entry.title} proved it by expanding {counted(best.expanded, 'state')}."


def _proves_its_cost(run: Run) -> bool:
    if not run.cost or not same_cost(run.lower_bound, run.cost) or run.is_assumed:
        return False
    if run.entry.search.promise == "none":
        return False
    if run.judgement:  # a submission's bound may be the referee's, and not its own
        return bool(run.admissible)
    return True


def _first_blind(runs: list[Run]) -> Run | None:
    return next((run for run in runs if run.algorithm in ("bfs", "dijkstra")), None)


def _saving_sentence(informed: Run, blind: Run) -> str:
    ratio = blind.expanded / max(informed.expanded, 1)
    if ratio < 1.5:
        counts = f"{counted(informed.expanded, 'state')}, and {blind.entry.title} {blind.expanded:,}"
        return f"A heuristic helps little here: {informed.entry.title} expanded {counts}."
    times = f"{ratio:.1f}" if ratio < 10 else f"{ratio:,.0f}"
    return f"{informed.entry.title} expanded {times} times fewer states than {blind.entry.title}."


def proof_sentence(runs: list[Run]) -> str:
    """Which run proved the optimum, or the best bound."""
    verdict = Verdict.of(runs)
    if not verdict.lower_bound or verdict.is_assumed:
        return ""
    provers = (
        run for run in runs if (run.judgement or not run.is_assumed) and same_cost(run.lower_bound, verdict.lower_bound)
    )
    run = min(
        provers,
        key=lambda run: (bool(run.judgement), run.entry.search.promise == "none", run.status != "solved", run.expanded),
    )
    what = (
        "that no solution is cheaper"
        if verdict.optimum is not None
        else f"the bound of {format_cost(verdict.lower_bound)}"
    )
    if run.judgement:
        return f"A search of our own, made to judge the submissions, proved {what}."
    if run.entry.search.promise == "none":
        return f"The estimate at the start, in the run of {run.entry.title}, proves {what}."
    return f"{run.entry.title} proved {what}{', before it was stopped' if run.status == 'limit' else ''}."


def figures(example: Counterexample) -> dict[str, str]:
    """Its numbers, with as many digits as it takes to see the fault."""
    values = {"estimate": example["estimate"], "distance": example["distance"] or 0}
    limit = values["distance"]
    if "next" in example:
        values |= {"next_estimate": example["next_estimate"], "step": example["step"]}
        limit = example["next_estimate"] + example["step"]
    excess = max(example["estimate"] - limit, 1e-15)
    decimals = 1 - math.floor(math.log10(excess))
    return {
        name: format_cost(value) if excess >= 0.01 else f"{value:,.{decimals}f}".rstrip("0").rstrip(".")
        for name, value in values.items()
    }


def audit_answer(audit: Audit, test: Test) -> str:
    if audit[test] is None:
        return f"no counterexample in {audit['states']:,}"
    return (
        "yes"
        if audit[test]
        else f"no: {counted(audit['counterexamples'][test]['count'], 'move' if test == 'consistent' else 'state')}"
    )


def share_distances(audit: Audit) -> str:
    """To follow a share that was taken from a sample."""
    if "share_distances" not in audit:
        return ""
    nearest, farthest = map(format_cost, audit["share_distances"])
    return f", at {nearest} to {farthest} moves from the goal"


def counterexample_sentence(example: Counterexample) -> str:
    shown = figures(example)
    estimate = f"it estimates {shown['estimate']} at {example['state']}"
    if "next" in example:
        after = f"{shown['next_estimate']} at {example['next']}"
        return f"{estimate}, and {after}, after a move that costs {shown['step']}"
    return f"{estimate}, whose true distance is {shown['distance']}"


def failure_of(doubts: Sequence[str], failure: str = "") -> str:
    """A check that rests on a guess has not passed."""
    guess = f"it rests on a guess. {' '.join(doubts)}" if doubts else ""
    return ", and ".join(filter(None, (failure, guess)))
