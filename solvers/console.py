"""What the command says: a progress bar on a terminal, and plain lines in a log."""

import errno
import itertools
import os
import re
import shlex
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

from solvers.batch.command import Ending
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Task
from solvers.formats.entries import Rejection
from solvers.reports.subject import Summary
from solvers.reports.words import audit_answer, calls_sentence, counted
from solvers.runtime.notices import Notice
from solvers.search.problem import Problem
from solvers.search.result import Json, Run, format_cost

_MOST_LINES = 200  # of one sort; past it, a log gets a sample or a count
_MOST_PRINTED_STEPS = 500
_MOST_NAMED = 30  # files on one line


class Console:
    def __init__(self, verbose: bool) -> None:
        self.verbose = verbose
        self.user_heuristics: tuple[str, ...] = ()
        self.total = self.done = self.reused = 0
        self.started = time.monotonic()
        self._told: set[object] = set()
        self._progress: Any = None
        self._bars: dict[str, Any] = {}

    def say(self, text: str, stream: TextIO | None = None) -> None:
        try:
            print(re.sub("[\0-\b\v-\x1f\x7f-\x9f]", "?", text), file=stream or sys.stdout, flush=True)
        except OSError as error:  # nobody is reading any more, as after `| head`; the site still matters
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), (stream or sys.stdout).fileno())

    def complain(self, text: str) -> None:
        self.say(text, sys.stderr)

    def _say_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self.say(text)

    def read(self, inputs: Inputs) -> None:
        for rejection in inputs.rejections[:_MOST_LINES]:
            self.rejected(rejection)
        if len(inputs.rejections) > _MOST_LINES:
            self.complain(f"… and {len(inputs.rejections) - _MOST_LINES:,} more errors.")
        self._say_grouped((entry.source, " ".join(entry.choices)) for entry in inputs.entries if entry.choices)
        self._say_grouped((entry.source, assumption) for entry in inputs.entries for assumption in entry.assumptions)
        self._say_grouped((entry.source, doubt) for entry in inputs.entries for doubt in entry.doubts)
        by_reason: dict[str, list[str]] = {}
        for path, reason, _ in inputs.left_out:
            by_reason.setdefault(reason, []).append(str(path))
        for reason, paths in itertools.islice(by_reason.items(), _MOST_LINES):
            more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
            self.say(f"Left out {', '.join(paths[:_MOST_NAMED])}{more}: {reason}.")

    def _say_grouped(self, remarks: Iterable[tuple[str, str]]) -> None:
        """Each remark once, after the first place that it is about."""
        sources: dict[str, list[str]] = {}
        for source, remark in remarks:
            sources.setdefault(remark, []).append(source)
        for remark, places in itertools.islice(sources.items(), _MOST_LINES):
            more = f" and {len(places) - 1:,} more" if places[1:] else ""
            self.say(f"{places[0]}{more}: {remark}")

    def rejected(self, rejection: Rejection) -> None:
        self.complain(f"{rejection.source}: error: {rejection.message}")

    def begin(self, total: int) -> None:
        self.total = total
        if sys.stdout.isatty():
            from rich import progress

            columns = (
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
            )
            self._progress = progress.Progress(*columns, progress.TimeElapsedColumn(), transient=True)
            self._bars[""] = self._progress.add_task(counted(total, "problem"), total=total)
            self._progress.start()

    def stop(self) -> None:
        if self._progress:
            self._progress.stop()

    def notice(self, notice: Notice) -> None:
        text, share = notice
        if share is None:
            self._say_once(text)
        elif self._progress:
            if text not in self._bars:
                self._bars[text] = self._progress.add_task(text, total=1)
            self._progress.update(self._bars[text], completed=share, visible=share < 1)
        else:
            self._say_once(f"{text}: {int(share * 4) * 25}%")

    def finished(self, task: Task, summary: Summary, results: Json | None, reused: bool) -> None:
        self.done += 1
        self.reused += reused
        if self._progress:
            self._progress.update(self._bars[""], completed=self.done)
        if self.verbose or self.total <= _MOST_LINES or (not self._progress and self.done % (self.total // 100) == 0):
            self.say(f"[{self.done}/{self.total}] {summary.title}: {summary.sentence}")
        problem = task.listed.searched
        if not results or not problem:
            return
        for name in self.user_heuristics:
            if "states" in (audit := results["audits"].get(name, {})) and len(self._told) < _MOST_LINES:
                answers = "; ".join(f"{test}: {audit_answer(audit, test)}" for test in ("admissible", "consistent"))
                self._say_once(f"Audit of {name} on {problem.size} {problem.kind}s: {answers}.")
        for run in map(Run.from_json, results["runs"] if self.verbose else ()):
            if run.algorithm in task.algorithms:
                self._print_run(problem, run)

    def _print_run(self, problem: Problem, run: Run) -> None:
        cost = "" if run.cost is None else f", cost {format_cost(run.cost)}"
        counts = [f"{run.count(name):,} {name}" for name in ("expanded", "generated") if run.count(name) is not None]
        if run.count("seconds") is not None:
            counts.append(f"{run.seconds * 1000:,.2f} ms")
        lines = [f"  {run.entry.written}: {run.status}{cost}; {', '.join(counts)}".rstrip("; ")]
        lines += [f"    {sentence}" for sentence in [calls_sentence(run)] if sentence]
        if run.cost is not None:
            moves = ["start", *(run.action_names or run.moves[: 3 * _MOST_PRINTED_STEPS].split())[:_MOST_PRINTED_STEPS]]
            places = list(map(problem.label, problem.states_along(run, _MOST_PRINTED_STEPS)))
            rows = enumerate(itertools.zip_longest(moves, places, fillvalue=""))
            lines += [f"    {step:>4} {move:<5} {place}" for step, (move, place) in rows]
            if left_out := (run.steps or 0) + 1 - len(places):
                lines.append(f"    … and {left_out:,} more moves, in results.json")
        self.say("\n".join(lines))

    def sum_up(self, ending: Ending, out: Path, more: Iterable[str]) -> None:
        batch = ending.batch
        told: set[str] = set()
        for check in batch.failures[:_MOST_LINES]:
            if not check.is_error:
                self.complain(f"{check.source}: check failed: {check.title}: {check.failure}")
            else:
                self.complain(
                    f"{check.source}: error in {check.name}: {'as above' if check.failure in told else check.failure}"
                )
                told.add(check.failure)
        lines = [f"{batch.census}, in {time.monotonic() - self.started:,.1f} s."]
        facts = [
            (self.reused, f"{self.reused:,} already up to date."),
            (batch.tally, batch.tally),
            (batch.rejections, f"{counted(len(batch.rejections), 'input')} could not be used."),
            *((True, f"{notice.heading}: {notice.text}. See {out / notice.page}") for notice in batch.notices),
            (ending.pruned, f"Pruned {counted(ending.pruned, 'earlier report')}."),
            (batch.unfinished, f"Stopped with {batch.unfinished:,} to go. Run the same command to go on."),
        ]
        self.say(" ".join(lines + [text for applies, text in facts if applies]))
        for duel in batch.duels[:_MOST_LINES]:
            self.say(f"{duel.group}: {duel.sentence}")
        for line in more:
            self.say(line)
        folder = f'"{out}"' if os.name == "nt" else shlex.quote(str(out))
        self.say(f"Open {out / 'index.html'}, or serve it: python -m http.server --directory {folder} 8000")
