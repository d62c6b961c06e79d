"""Runs code that is marked under like= on probes too, so that a mistake shows whatever problems were set."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from solvers.batch.runner import Runner
from solvers.batch.submissions import Attempt, ask
from solvers.batch.workers import Workers
from solvers.classroom.marks.book import Probed
from solvers.classroom.marks.scores import fitting_all
from solvers.formats.entries import Entry
from solvers.formats.marking import FORM_RULES, Marking, stated_rules
from solvers.judge.function import Call
from solvers.judge.orders.disciplines import mistaken
from solvers.judge.orders.marker import forms_for_code
from solvers.judge.orders.probes import chosen_among
from solvers.judge.programs import Program
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.kinds.table import checker_of, solver_for, view_of
from solvers.reports.pages import render
from solvers.reports.subject import Listed, Solved
from solvers.runtime.limits import Allowance
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import OTHER_NAMES
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.settings import Settings

_MOST_EXPANSIONS = 2000  # of a function, on a probe


class Probe(NamedTuple):
    problem: Problem
    marking: Marking
    shows: tuple[str, ...]  # the mistakes that it was chosen for
    needs_our_heuristic: bool = False  # it is of another kind, of which code with its own heuristic knows nothing

    def call(self, seconds: float) -> Call:
        return Call(self.problem, self.marking.like, solver_for, seconds, _MOST_EXPANSIONS)


def tested_by(marking: Marking, program: Program) -> str:
    """The search that a line holds this code against. Lines with the same one share their order's mark."""
    if not marking.like:
        return ""
    algorithm = Algorithm.named(marking.like)
    title = replace(algorithm, heuristic=None, rules=()).title
    is_called_so = OTHER_NAMES.get(marking.call, marking.call) == algorithm.search.name
    return f"{title}, called as {marking.call}" if "call" in program.placeholders and not is_called_so else title


def probes_by_search(
    programs: Iterable[Program], questions: Sequence[Entry], runner: Runner, workers: Workers
) -> Iterator[tuple[Program, str, list[Entry], list[Probe]]]:
    """Each program with each search that it is held against, that search's lines, and its probes."""
    made: dict[tuple, list[Probe]] = {}
    for program in programs:
        by_search: dict[str, list[Entry]] = {}
        for entry in questions:
            if entry.marking.like:
                by_search.setdefault(tested_by(entry.marking, program), []).append(entry)
        for tested, lines in by_search.items():
            key = tested, bool(program.function), program.is_an_adapter, "file" in program.placeholders
            if key not in made:
                made[key] = _made(*key, lines, runner, workers)
            yield program, tested, lines, made[key]


def _made(
    tested: str,
    is_a_function: bool,
    is_an_adapter: bool,
    reads_our_file: bool,
    entries: list[Entry],
    runner: Runner,
    workers: Workers,
) -> list[Probe]:
    lines = [(entry.searched, entry.marking) for entry in entries if entry.searched]
    results = (
        [[]]
        if reads_our_file
        else runner.results_of(workers, [functools.partial(probes_for, lines, is_a_function, is_an_adapter)])
    )
    if runner.interrupted:
        return []
    if (probes := results[0]) is None:
        raise OSError("the probes could not be made, as a worker failed")
    if not probes:
        code = (
            "a program that reads {file}"
            if reads_our_file
            else f"this code on {' or '.join(sorted({one.kind for one, _ in lines}))} problems"
        )
        announce(f"No probe of {tested} can be made for {code}. A mistake is caught only if your problems show it.")
    elif unshown := unshown_mistakes(lines, probes):
        announce(f"No probe of {tested} can show these mistakes on such problems: {', '.join(unshown)}.")
    return probes


def probes_for(
    lines: Iterable[tuple[Problem, Marking]], is_a_function: bool, is_an_adapter: bool = False
) -> list[Probe]:
    """For the lines of one search, the smallest first.

    A function is told each move's cost, so its probes may have costs where the lines have none, and may be graphs.
    But an adapter for such lines need not pass costs on.
    """
    from solvers.kinds.graph.generator import sample_graphs  # loads networkx

    firsts: dict[tuple, tuple[Problem, Marking]] = {}
    for problem, marking in sorted(lines, key=lambda line: line[0].even_steps):
        if forms := forms_for_code(with_free_ties(marking), problem):
            firsts.setdefault((tuple(forms), problem.kind), (problem, marking))
    knows_costs = is_a_function and not (is_an_adapter and all(problem.even_steps for problem, _ in firsts.values()))
    found: list[tuple[int, Probe]] = []
    for problem, marking in firsts.values():
        found += _chosen(checker_of(problem).samples(may_vary_costs=knows_costs), problem, marking)
    has_its_own = bool(found)
    for forms, (problem, marking) in {forms: line for (forms, _), line in firsts.items()}.items():
        may_take_graphs = knows_costs or (is_a_function and forms[0].frontier != "priority")
        if may_take_graphs and (forms, "graph") not in firsts:
            needs_ours = has_its_own and Algorithm.named(marking.like).search.informed
            on_graphs = _chosen(sample_graphs(), problem, marking)
            found += [(size, probe._replace(needs_our_heuristic=needs_ours)) for size, probe in on_graphs]
    return [probe for _, probe in sorted(found, key=lambda one: one[0])]


def with_free_ties(marking: Marking) -> Marking:
    """Where only our own order will do, only our own form of the search will."""
    stated = (*marking.stated, *stated_rules(dict(Algorithm.named(marking.like).rules)))
    return Marking(marking.like, marking.call, stated=FORM_RULES if marking.ties == "exact" else stated)


def _chosen(samples: Iterable[Problem], problem: Problem, marking: Marking) -> list[tuple[int, Probe]]:
    """Each with its size, and under the line's rules."""
    algorithm, free = Algorithm.named(marking.like), with_free_ties(marking)
    rules = problem.as_searched_by(algorithm).search_rules
    options = {name: rules.value(name) for name in FORM_RULES}

    def like_on(sample: Problem) -> str:
        is_unchanged = sample.kind == problem.kind or not algorithm.search.informed
        return replace(
            algorithm, heuristic=algorithm.heuristic if is_unchanged else sample.usual_heuristic, rules=()
        ).name

    def estimator_of(sample: Problem) -> Callable:
        return Call(sample, like_on(sample), solver_for, 0).estimator()

    chosen = chosen_among(samples, estimator_of, forms_for_code(free, problem))
    return [
        (size, Probe(sample.under(options), replace(free, like=like_on(sample)), shows))
        for sample, shows, size in chosen
    ]


def unshown_mistakes(lines: Iterable[tuple[Problem, Marking]], probes: Sequence[Probe]) -> list[str]:
    names = (name for problem, marking in lines for name in mistaken(forms_for_code(with_free_ties(marking), problem)))
    return [name for name in dict.fromkeys(names) if not any(name in probe.shows for probe in probes)]


def probe_program(program: Program, probes: Sequence[Probe], allowance: Allowance, about: Probed) -> Probed:
    if program.function:
        replies = program.call([probe.call(allowance.seconds) for probe in probes], allowance, probes[0].marking.call)
    else:
        replies = []
        for probe in probes:
            replies.append(ask(Attempt(program, program.name, probe.marking), probe.problem, allowance))
            if replies[-1].fault == "time":  # one wait is enough
                break
    return outcome_of(judged(probes, replies), about)


@functools.lru_cache(maxsize=256)
def _referee_of(problem: Problem) -> Referee:
    return Referee(checker_of(problem), solver_for, Settings())


def judged(probes: Sequence[Probe], replies: Sequence[Reply]) -> list[tuple[Probe, Run]]:
    """Without those that the code could not know."""
    return [
        (probe, _referee_of(probe.problem).judge(replace(reply, marking=probe.marking)))
        for probe, reply in zip(probes, replies)
        if reply.has_estimated or not probe.needs_our_heuristic
    ]


def _is_failed(run: Run, knows_its_kind: bool) -> bool:
    """Code that solves no probe of a kind may be written for the assignment's problems alone."""
    judgement = run.judgement or {}
    if judgement.get("fault") in ("time", "memory"):
        return "message" in judgement.get("order", {})
    has_no_path = run.status == "wrong" or judgement.get("fault") in ("crash", "silent")
    return judgement.get("fault") in ("order", "longer") or (has_no_path and knows_its_kind)


def outcome_of(runs: Sequence[tuple[Probe, Run]], about: Probed) -> Probed:
    """`about` says whose code it is."""
    kinds = {probe.problem.kind for probe, run in runs if run.status == "solved"}
    failed = [(probe.problem, run) for probe, run in runs if _is_failed(run, probe.problem.kind in kinds)]
    counted = [*(run for _, run in runs if run.status == "solved"), *(run for _, run in failed)]
    orders = [(run.judgement or {}).get("order", {}) for run in counted]
    about = about._replace(
        is_out_of_order=any("message" in order for order in orders),
        fits=fitting_all(order.get("fits") for order in orders),
        unsolved=runs[0][1].message if runs and not any(run.status in ("solved", "limit") for _, run in runs) else "",
    )
    if not failed:
        return about
    problem, run = failed[0]
    view = view_of(Solved(problem, Listed((), ()), [run], pictured=False))
    finding = render("finding.html", problem=problem, run=run, view=view).decode()
    return about._replace(message=run.message, finding=finding, probe=f"a {problem.kind} of {problem.size}")
