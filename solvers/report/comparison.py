"""Compares the algorithms over one group of problems, as a paper would."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from solvers.report.charts import Axis, Series, line_chart, sweep_chart
from solvers.report.palette import colour_of
from solvers.report.subject import Summary, is_a_crowd
from solvers.report.tables import Row, run_table
from solvers.search.algorithm import Algorithm, sweeps_among

_MOST_POINTS = 60


@dataclass(frozen=True)
class Standing:
    algorithm: str
    ran: int
    solved: int
    optimal: int
    expanded: float | None  # geometric means; None for an algorithm that is not compared
    generated: float | None
    seconds: float | None


class Comparison:
    def __init__(self, name: str, summaries: list[Summary]) -> None:
        self.name, self.problems = name, len(summaries)
        self.unsolvable = sum(summary.verdict.status == "unsolvable" for summary in summaries)
        self.runs = run_table([Row("", summary, summary.algorithms) for summary in summaries])
        self.runs["best"] = np.array([summary.verdict.best for summary in summaries], float)[self.runs["line"]]
        is_unsolvable = np.array([summary.verdict.status == "unsolvable" for summary in summaries])
        self.runs["counts"] = ~is_unsolvable[self.runs["line"]]
        self.solved = self.runs[self.runs["status"] == "solved"]
        self.algorithms = sorted(self.runs["algorithm"].unique(), key=lambda name: Algorithm.named(name).rank)
        entrants = {who for summary in summaries for who in summary.marks}
        self.crowd = {name for summary in summaries for name in summary.judged} if is_a_crowd(entrants) else set()
        self.compared, self.common = self._common_ground()

    def _common_ground(self) -> tuple[list[str], set[int]]:
        """Leave out the algorithms that solved least, until the rest share half of the solved problems.

        One that solved almost nothing would otherwise shrink the means to the easiest problems, or to none.
        """
        solved_by = {name: set(lines) for name, lines in self.solved.groupby("algorithm", observed=True)["line"]}
        compared = sorted(solved_by, key=lambda name: -len(solved_by[name]))
        while compared:
            common = set.intersection(*(solved_by[name] for name in compared))
            if 2 * len(common) >= len(solved_by[compared[0]]):
                return compared, common
            compared.pop()
        return [], set()

    def standings(self) -> list[Standing]:
        standings = []
        for name in self.algorithms:
            solved = self.solved[self.solved["algorithm"] == name]
            common = solved[solved["line"].isin(self.common)]
            floors = {"expanded": 1, "generated": 1, "seconds": 1e-6}  # a mean of logarithms cannot take a 0
            means = [
                _geometric_mean(common[column].clip(floor))
                if name in self.compared and common[column].notna().all()
                else None
                for column, floor in floors.items()
            ]
            ran = int(((self.runs["algorithm"] == name) & self.runs["counts"]).sum())
            standings.append(Standing(name, ran, len(solved), int((solved["optimal"] == 1).sum()), *means))
        return standings

    def uncompared(self) -> dict[str, list[str]]:
        """The algorithms that are left out of the means, by the reason."""
        reasons: dict[str, list[str]] = {}
        for row in self.standings():
            if row.algorithm not in self.compared:
                reason = "solved too few" if row.solved < row.ran else "applied to too few of these"
                reasons.setdefault(reason, []).append(row.algorithm)
        return reasons

    def charts(self) -> dict[str, bytes]:
        """Problems solved against effort, and effort against the length of the solution."""
        coverage, growth = [], []
        width = max(np.ptp(self.solved["best"]) / _MOST_POINTS, 1e-300)
        for name in self.algorithms:
            solved = self.solved[self.solved["algorithm"] == name]
            if solved.empty or name in self.crowd or solved["expanded"].isna().any():
                continue
            title, colour = Algorithm.named(name).title, colour_of(name)
            efforts = np.sort(solved["expanded"].to_numpy(int))
            ranks = np.unique(np.linspace(0, len(efforts) - 1, _MOST_POINTS).round().astype(int))
            coverage.append(Series(title, colour, [efforts[0], *efforts[ranks]], [0, *ranks + 1]))
            bands = solved.assign(logarithm=np.log(solved["expanded"].astype(float).clip(1))).groupby(
                solved["best"] // width
            )
            growth.append(
                Series(title, colour, bands["best"].mean().tolist(), np.exp(bands["logarithm"].mean()).tolist())
            )
        effort = Axis("states expanded", log=True)
        if not coverage:
            return {}
        return {
            "coverage": line_chart(coverage, effort, Axis("problems solved"), stepped=True),
            "growth": line_chart(growth, Axis("cost of the best solution"), effort, marked=True),
        }

    def sweep_chart(self) -> bytes | None:
        """Each sweep's means, over the problems that all its members solved."""
        points = {}
        for members in sweeps_among(self.solved["algorithm"].unique()).values():
            runs = [self.solved[self.solved["algorithm"] == member.name] for member in members]
            lines = set.intersection(*(set(own["line"]) for own in runs))
            for member, own in zip(members, runs) if lines else ():
                common = own[own["line"].isin(lines)]
                points[member] = _geometric_mean(common["expanded"].clip(1)), float(common["cost"].mean())
        return sweep_chart(points, "mean ") if points else None


def _geometric_mean(values: pd.Series) -> float:
    return float(np.exp(np.log(values.astype(float)).mean()))
