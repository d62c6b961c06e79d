"""The work on one hunt: portions of its games for any workers, then its folder from their scores."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from solvers.kinds.hunt.model import Contestant, Hunt
from solvers.kinds.hunt.records import HuntResults, HuntRow, hunt_sentence
from solvers.kinds.hunt.study import Score, add_up, play_portion, portions
from solvers.reports.subject import HUNT_FIELDS, Files, Listed, Summary
from solvers.reports.words import as_text_cell
from solvers.runtime.cache import solver_fingerprint
from solvers.search.records import FORMAT, RESULTS
from solvers.search.result import Json, Verdict


@dataclass
class HuntJob:
    hunt: Hunt
    listed: Listed
    pictured: bool
    stored: HuntResults | None

    @classmethod
    def of(cls, hunt: Hunt, listed: Listed, pictured: bool, stored: Json | None) -> "HuntJob":
        """It plays again unless the stored results are current."""
        is_current = stored and stored["key"] == solver_fingerprint()
        return cls(hunt, listed, pictured, cast(HuntResults, stored) if is_current else None)

    @staticmethod
    def summary(hunt: Hunt, title: str, results: Json) -> Summary:
        weights = " ".join(f"{name}={weight:g}" for name, weight in hunt.weights._asdict().items())
        common = {"seed": hunt.seed, "weights": weights, "name": as_text_cell(title)}
        rows = tuple(
            {name: (row | common)[name] for name in HUNT_FIELDS} for row in results["rows"] if not row["left_out"]
        )
        verdict, sentence = Verdict("solved", None, 0), hunt_sentence(results["rows"], hunt.swept)
        return Summary(hunt.directory, title, hunt.kind, hunt.size, "", verdict, sentence, hunt_rows=rows)

    def parts(self) -> list[Callable[[], Score]]:
        return (
            []
            if self.stored
            else [functools.partial(play_portion, self.hunt, portion) for portion in portions(self.hunt)]
        )

    def finish(self, scores: list[Score]) -> Files:
        from solvers.kinds.hunt.pages import draw_hunt

        results = self.stored or self._results(add_up(self.hunt, scores))
        pages = draw_hunt(self.hunt, self.listed, results["rows"], results["samples"], self.pictured)
        return {RESULTS: json.dumps(results).encode()} | pages

    def _results(self, rows: list[HuntRow]) -> HuntResults:
        from solvers.kinds.hunt.game import Arena

        hunt = self.hunt
        arena = Arena(hunt.settings[hunt.featured], hunt.seed)
        samples = [
            arena.record(game, Contestant(row["rabbit"], hunt.weights))
            for row in rows
            if row["featured"] and not row["left_out"]
            for games in row["sample_games"].values()
            for game in games
        ]
        return {
            "format": FORMAT,
            "kind": "hunt",
            "key": solver_fingerprint(),
            "seed": hunt.seed,
            "swept": hunt.swept,
            "weights": hunt.weights._asdict(),
            "rows": rows,
            "samples": samples,
        }
