"""A searched problem's folder: its page, a page for each algorithm, and the audit."""

import itertools
from typing import cast

from solvers.reports import words
from solvers.reports.charts.chart import with_light_copies
from solvers.reports.charts.of_a_problem import apart, audit_chart, run_charts
from solvers.reports.pages import render, template_of
from solvers.reports.palette import colours_among
from solvers.reports.problem.course import Order, partings, rule_sentences, unfollowed
from solvers.reports.problem.steps import step_table, trace_csv
from solvers.reports.problem.trees import size_of, solution_in, tree_svg
from solvers.reports.recordings import stem_of
from solvers.reports.subject import Files, Solved
from solvers.reports.view import MOST_WRITTEN_MOVES, Shown, View
from solvers.reports.words import failure_of
from solvers.search.catalogue import heuristics_for
from solvers.search.records import Trace
from solvers.search.result import Json, Run

_MOST_TRACE_ROWS, _MOST_TREE_EXPANSIONS, _MOST_TREE_NODES = 500, 200, 1500


def draw_problem(solved: Solved, view: View) -> Files:
    with colours_among([*(run.algorithm for run in solved.runs), *solved.audits, *solved.estimates]):
        return _draw_problem(solved, view)


def _draw_problem(solved: Solved, view: View) -> Files:
    problem, listed, files = solved.problem, solved.listed, view.files
    shown = [Shown(run, stem_of(run.algorithm)) for run in solved.runs if _has_a_page(solved, run)]
    particulars = view.draw(shown)
    common = {"root": "../", "solved": solved, "problem": problem, "listed": listed, "shown": shown}
    common |= {"most_moves": MOST_WRITTEN_MOVES, "most_traced": _MOST_TRACE_ROWS, "rule_sentences": rule_sentences}
    if solved.pictured:
        files |= run_charts(solved) | view.figures()
    orders = [order for one in shown if (order := _draw_algorithm(solved, one, common, view)).labels]
    crowd = {run.algorithm for run in solved.crowd}
    orders = [order for order in orders if order.one.run.algorithm not in crowd]
    audits = {name: audit for name, audit in solved.audits.items() if "error" not in audit}
    if audits:
        charted = {name: audit for name, audit in apart(solved, audits).items() if audit["curve"] and solved.pictured}
        if charted:
            files |= with_light_copies({"audit.svg": audit_chart(charted)})
        files["audit.html"] = render("audit.html", **common, audits=audits, view=view, has_chart=bool(charted))
    asked = [run for run in solved.runs if run.algorithm in listed.algorithms]
    files["index.html"] = render(
        template_of(problem.kind),
        **common,
        **particulars,
        files=set(files),
        audits=audits,
        view=view,
        orders=orders,
        partings=partings(orders),
        unfollowed=unfollowed(problem, solved.runs),
        verdict=solved.verdict,
        sentence=words.verdict_sentence(problem, solved.runs, listed.verdict(solved.runs)),
        proof=words.proof_sentence(solved.runs),
        contrast=words.contrast_sentence(problem, solved.runs),
        checks=[(entry.source, name, failure_of(entry.doubts, why)) for entry, name, why in listed.checks(asked)],
    )
    return files


def _has_a_page(solved: Solved, run: Run) -> bool:
    if run.entry.who:
        return solved.pictured and run.status == "solved"
    return bool(run.taken) and run.status != "error" and run.algorithm in solved.recordings


def _draw_algorithm(solved: Solved, one: Shown, common: Json, view: View) -> Order:
    problem, run, recording = solved.problem, one.run, solved.recordings.get(one.run.algorithm, {})
    table = step_table(problem, view, run, recording.get("estimates"), one.stem) if run.status == "solved" else None
    if table:
        view.files[table.file] = table.content
    trace = recording.get("trace")
    trace = trace if trace and trace["steps"] else None
    tree = view.tree(_top_of(trace), run) if trace else None
    labels = view.labels(trace) if trace else []
    has_states = trace and trace["nodes"][0]["state"]
    drawn = tree_svg(_top_of(trace), run, labels, view.tile_columns, tree or {}) if trace and has_states else None
    if drawn:
        view.files[f"{one.stem}-tree.svg"] = drawn
    if trace:
        view.files[f"{one.stem}-trace.csv"] = trace_csv(trace, labels)
    view.files[f"{one.stem}.html"] = render(
        "algorithm.html",
        **common,
        one=one,
        run=run,
        heuristic=heuristics_for(problem.kind).get(run.entry.heuristic or ""),
        table=table,
        trace=trace,
        labels=labels,
        has_tree_file=bool(drawn),
        tree=tree and _for_the_page(tree, run),
    )
    return Order(one, [labels[step["node"]] for step in trace["steps"]] if trace else [])


def _for_the_page(tree: Json, run: Run) -> Json:
    """As assets/tree.js reads it."""
    is_named = not tree.get("columns") and not tree.get("drawings")
    return tree | {
        "lastBound": run.iterations[-1][0] if run.iterations else None,
        "solution": solution_in(cast(Trace, tree), run),
        "size": size_of(tree["drawings"]) if tree.get("drawings") else None,
        "numbers": words.numbers_for(node["state"] for node in [*tree["nodes"], *tree["moves"]]) if is_named else {},
    }


def _top_of(trace: Trace) -> Trace:
    """As much as is drawn as a tree. A node comes after its parent, so any first part of them is whole."""
    nodes, steps = trace["nodes"][:_MOST_TREE_NODES], trace["steps"][:_MOST_TREE_EXPANSIONS]
    steps = list(itertools.takewhile(lambda step: step["node"] < len(nodes), steps))
    if len(steps) < len(trace["steps"]):
        nodes = nodes[: 1 + max(max([step["node"], *step["successors"]]) for step in steps)]
    return Trace(nodes=nodes, steps=steps)
