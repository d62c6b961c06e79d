"""Compares the algorithms over one group of problems, as a paper would."""

import functools
from collections.abc import Iterator

import numpy as np

from solvers.reports.site.tables import Row, run_table
from solvers.reports.subject import Summary, is_a_crowd
from solvers.search.algorithm import Algorithm
from solvers.search.result import Json

_FLOORS = {"expanded": 1, "generated": 1, "seconds": 1e-6}  # a mean of logarithms cannot take a 0
_HALVINGS = 50
HEADINGS = [
    *("group", "algorithm", "problems", "solved", "coverage", "optimal"),
    *("mean_cost", "with_optimum", "mean_cost_ratio"),
    *(f"{mean}_{count}" for count in _FLOORS for mean in ("mean", "median", "geomean")),
    *("common", "common_mean_cost", *(f"common_geomean_{count}" for count in _FLOORS)),
]
Columns = dict[str, np.ndarray]


class Comparison:
    """Unsolvable problems count nowhere."""

    def __init__(self, name: str, summaries: list[Summary]) -> None:
        self.name, self.problems = name, len(summaries)
        self.summaries = [summary for summary in summaries if summary.verdict.status != "unsolvable"]
        self.unsolvable = self.problems - len(self.summaries)
        names = dict.fromkeys(name for names in {summary.algorithms for summary in summaries} for name in names)
        self.algorithms = sorted(names, key=lambda name: Algorithm.named(name).rank)
        submissions = {who for summary in summaries for who in summary.judged.values()}
        self.crowd = {name for summary in summaries for name in summary.judged} if is_a_crowd(submissions) else set()
        self.runs = self._runs()
        self.solved = {name: _where(runs, ~np.isnan(runs["cost"])) for name, runs in self.runs.items()}
        self.compared, self.common = self._common_ground()

    @property
    def has_fair_times(self) -> bool:
        return all(summary.has_fair_times for summary in self.summaries)

    def _runs(self) -> dict[str, Columns]:
        """For each algorithm. `line` is the problem's place in `summaries`; what is not known is NaN."""
        table = run_table([Row("", summary, summary.algorithms) for summary in self.summaries])
        line = table["line"].to_numpy()
        columns = {name: table[name].to_numpy(float, na_value=np.nan) for name in ("cost", "optimal", *_FLOORS)}
        facts = [(one.verdict.best, one.verdict.known_optimum, one.bucket) for one in self.summaries]
        columns |= zip(("best", "optimum", "bucket"), np.array(facts, float).reshape(-1, 3)[line].T)
        return {
            name: _where(columns | {"line": line}, (table["algorithm"] == name).to_numpy()) for name in self.algorithms
        }

    def _common_ground(self) -> tuple[list[str], np.ndarray]:
        """Leave out the algorithms that solved least, until the rest share half of the solved problems.

        One that solved almost nothing would otherwise shrink the means to the easiest problems, or to none.
        """
        lines = {name: runs["line"] for name, runs in self.solved.items() if len(runs["line"])}
        compared, common = list[str](), np.empty(0, int)
        for name in sorted(lines, key=lambda name: -len(lines[name])):
            shared = np.intersect1d(common, lines[name]) if compared else lines[name]
            if compared and 2 * len(shared) < len(lines[compared[0]]):
                break
            compared, common = [*compared, name], shared
        return compared, common

    @functools.cached_property
    def standings(self) -> list[Json]:
        """The rows of summary.csv."""
        return list(map(self._standing, self.algorithms))

    def _standing(self, name: str) -> Json:
        solved, problems = self.solved[name], len(self.runs[name]["line"])
        known = _where(solved, ~np.isnan(solved["optimum"]))
        ratios = np.divide(known["cost"], known["optimum"], out=np.ones(len(known["cost"])), where=known["optimum"] > 0)
        common = _where(solved, np.isin(solved["line"], self.common if name in self.compared else ()))
        row = {"group": self.name, "algorithm": name, "problems": problems, "solved": len(solved["line"])}
        row["coverage"] = len(solved["line"]) / problems if problems else np.nan
        row |= {"optimal": int((solved["optimal"] == 1).sum()), "mean_cost": _mean(solved["cost"])}
        row |= {
            "with_optimum": len(ratios),
            "mean_cost_ratio": _mean(ratios[(known["optimum"] > 0) | (known["cost"] == 0)]),
        }
        for count, values in ((count, solved[count]) for count in _FLOORS):
            row |= {f"mean_{count}": _mean(values), f"median_{count}": np.median(values) if len(values) else np.nan}
            row[f"geomean_{count}"] = geometric_mean(values, count)
        row |= {"common": len(common["line"]), "common_mean_cost": _mean(common["cost"])}
        return row | {f"common_geomean_{count}": geometric_mean(common[count], count) for count in _FLOORS}

    def uncompared(self) -> dict[str, list[str]]:
        """The algorithms that are left out of the common means, by the reason."""
        reasons: dict[str, list[str]] = {}
        for row in self.standings:
            if row["algorithm"] not in self.compared:
                reason = "solved too few" if row["solved"] < row["problems"] else "applied to too few of these"
                reasons.setdefault(reason, []).append(row["algorithm"])
        return reasons

    @functools.cached_property
    def by_depth(self) -> list[Json]:
        """The textbook's table, of outside solvers and the searches that find a shortest path, where cost is moves."""
        if not all(summary.cost_is_moves for summary in self.summaries):
            return []
        rows: list[Json] = []
        for name in self.algorithms:
            if Algorithm.named(name).search.promise != "none" or Algorithm.named(name).who:
                runs = _where(self.runs[name], self.runs[name]["optimum"] > 0)
                runs["branching"] = effective_branching(runs["generated"], runs["optimum"])
                rows += self._means_by("optimum", "depth", name, runs, ("expanded", "generated", "branching"))
        return sorted(rows, key=lambda row: row["depth"])

    @functools.cached_property
    def by_bucket(self) -> list[Json]:
        """Of a Moving AI scenario."""
        bucketed = ((name, _where(runs, ~np.isnan(runs["bucket"]))) for name, runs in self.runs.items())
        means = ("cost", *_FLOORS)
        rows = [row for name, runs in bucketed for row in self._means_by("bucket", "bucket", name, runs, means)]
        return sorted(rows, key=lambda row: row["bucket"])

    def pivoted(self, rows: list[Json], key: str) -> tuple[dict[int, int], list[str], dict[tuple[int, str], Json]]:
        """For a table: the problems at each value of the key, the algorithms, and the rows in which all were solved."""
        counts: dict[int, int] = {}
        for row in rows:
            counts[row[key]] = max(counts.get(row[key], 0), row["problems"])
        whole = {(row[key], row["algorithm"]): row for row in rows if row["solved"] == row["problems"]}
        named = {name for _, name in whole}
        return counts, [name for name in self.algorithms if name in named and name not in self.crowd], whole

    def _means_by(self, key: str, heading: str, name: str, runs: Columns, columns: tuple[str, ...]) -> Iterator[Json]:
        """For each value of the key, over the problems that were solved."""
        values, places = np.unique(runs[key], return_inverse=True)
        is_solved = ~np.isnan(runs["cost"])
        problems, solved = np.bincount(places), np.bincount(places, is_solved)
        totals = {column: np.bincount(places, np.where(is_solved, runs[column], 0)) for column in columns}
        for place, value in enumerate(values):
            row = {"group": self.name, heading: int(value), "algorithm": name}
            row |= {"problems": int(problems[place]), "solved": int(solved[place])}
            yield row | {f"mean_{column}": totals[column][place] / (solved[place] or np.nan) for column in columns}


def effective_branching(generated: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """The b for which b + b² + … + b^depth is the number of nodes generated."""
    low, high = np.zeros(len(depth)), np.maximum(generated, 1) ** (1 / depth) + 1e-9
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        with np.errstate(all="ignore"):
            nodes = np.where(middle == 1, depth, middle * np.expm1(depth * np.log(middle)) / (middle - 1))
        low, high = np.where(nodes < generated, middle, low), np.where(nodes < generated, high, middle)
    return high


def _where(columns: Columns, is_kept: np.ndarray) -> Columns:
    return {name: values[is_kept] for name, values in columns.items()}


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan


def geometric_mean(values: np.ndarray, count: str) -> float:
    return float(np.exp(_mean(np.log(np.maximum(values, _FLOORS[count])))))
