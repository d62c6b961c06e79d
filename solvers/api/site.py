"""A site, from Python."""

import os
import uuid
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from solvers.api.solving import Estimate, asked
from solvers.batch.command import IN_THIS_PROCESS, Command
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Options
from solvers.formats.entries import Entry, Origin, Rejection
from solvers.kinds.custom.model import Custom, Live
from solvers.kinds.puzzle.model import Puzzle
from solvers.kinds.puzzle.reading.goals import board_title
from solvers.runtime.errors import InputError
from solvers.search.problem import Problem


class _Quiet:
    def finished(self, *_: object, **__: object) -> None:
        pass

    def rejected(self, rejection: Rejection) -> None:
        raise InputError(str(rejection))


def report(
    problems: object,
    folder: str | os.PathLike[str] = "out",
    algorithms: Iterable[str] | None = None,
    *,
    heuristic: Estimate | None = None,
    rules: str = "",
    max_nodes: int | None = None,
    time_limit: float | None = None,
    assume: str = "",
) -> Path:
    """Write the site that the command would, and give its index. A run that failed is a warning."""
    every, wanted, settings = asked(problems, algorithms, heuristic, rules, max_nodes, time_limit, assume)
    if not every:
        raise InputError("there is no problem, so nothing was written.")
    options = Options(Path(folder), settings, None if wanted is None else tuple(wanted))
    ending = Command(Inputs(list(_entries(every))), options).run(_Quiet(), IN_THIS_PROCESS, None)
    if ending.fault:
        raise OSError(ending.fault)
    for check in ending.batch.failures:
        warnings.warn(f"{check.title}: {check.failure}", stacklevel=2)
    return options.out / "index.html"


def _entries(problems: list[Problem]) -> Iterator[Entry]:
    names = Counter[str]()
    for number, problem in enumerate(problems, 1):
        source, name, bucket = problem.citation
        title = name or (
            board_title(problem) if isinstance(problem, Puzzle) else getattr(problem, "name", problem.kind)
        )
        # Two objects may look alike and yet differ, and one may have changed since it was last reported.
        if isinstance(problem, Custom) and isinstance(problem.source, Live):
            names[title] += 1
            title += f" {names[title]}" if names[title] > 1 else ""
            problem = replace(problem, name=title, source=replace(problem.source, key=uuid.uuid4().hex))
        if problem.search_rules.changed:
            title += f" ({problem.search_rules.name})"
        notes = ("Given from Python.",)
        yield Entry(source or f"Python:{number}", problem, title, notes, origin=Origin(name), bucket=bucket)
