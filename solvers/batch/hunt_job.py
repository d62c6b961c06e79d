"""The work on one hunt: portions of its games for any workers, then its folder from their scores."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass

from solvers.batch.store import FORMAT, RESULTS
from solvers.hunt.model import Contestant, Hunt
from solvers.hunt.records import HuntResults, HuntRow
from solvers.hunt.study import Score, add_up, play_portion, portions
from solvers.report.subject import Files, Listed
from solvers.search.cache import solver_fingerprint


@dataclass
class HuntJob:
    hunt: Hunt
    listed: Listed
    pictured: bool
    stored: HuntResults | None

    def parts(self) -> list[Callable[[], Score]]:
        return (
            []
            if self.stored
            else [functools.partial(play_portion, self.hunt, portion) for portion in portions(self.hunt)]
        )

    def finish(self, scores: list[Score]) -> Files:
        from solvers.report.hunt import draw_hunt

        results = self.stored or self._results(add_up(self.hunt, scores))
        pages = draw_hunt(self.hunt, self.listed, results["rows"], results["samples"], self.pictured)
        return {RESULTS: json.dumps(results).encode()} | pages

    def _results(self, rows: list[HuntRow]) -> HuntResults:
        from solvers.hunt.game import Arena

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
            "key": solver_fingerprint("hunt"),
            "seed": hunt.seed,
            "swept": hunt.swept,
            "weights": hunt.weights._asdict(),
            "rows": rows,
            "samples": samples,
        }
