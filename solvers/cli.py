"""The command: options in, exit status out."""

import argparse
import contextlib
import dataclasses
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from solvers.arguments import parser
from solvers.reports.charts.choices import FigureChoices
from solvers.runtime.errors import InputError
from solvers.runtime.garbage import collect_garbage_seldom
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES

if TYPE_CHECKING:
    from solvers.batch.planning import Options
    from solvers.classroom.command import Classroom
    from solvers.runtime.limits import Allowance

ALL_REPORTED, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a log may not be able to spell × or a user's names
    arguments = parser().parse_args(argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle maths threads would only slow every start
    collect_garbage_seldom()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Until the batch takes these over nothing is written, and an exception could be lost inside an import.
        signal.signal(number, lambda *_: os._exit(INTERRUPTED))
    try:
        with contextlib.ExitStack() as cleanup:
            _start_a_worker(arguments, cleanup)
            return _run(arguments, cleanup)
    except InputError as error:
        print(f"{getattr(error, 'source', '') or 'pathfolio'}: error: {error}", file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        from solvers.batch.command import describe_fault

        print(
            f"pathfolio: error: {describe_fault(error)}. Finished reports are kept; run it again to go on.",
            file=sys.stderr,
        )
        return FAILED


def _start_a_worker(arguments: argparse.Namespace, cleanup: contextlib.ExitStack) -> None:
    """Not if it would need a temporary cache, which Ctrl-C would leave behind at this stage."""
    from solvers.batch.workers import head_start
    from solvers.runtime.cache import lasting_cache
    from solvers.runtime.machine import usable_cores

    if usable_cores() > 1 and not arguments.scheduler and lasting_cache():
        cleanup.enter_context(head_start())


def _run(arguments: argparse.Namespace, cleanup: contextlib.ExitStack) -> int:
    # Imported here, so that --help is instant.
    from solvers.batch.command import Command
    from solvers.batch.inputs import gather
    from solvers.console import Console
    from solvers.guard.ci_files import CiFiles
    from solvers.guard.unchecked import unchecked
    from solvers.kinds.reading.reader import Reader
    from solvers.kinds.reading.shared_options import parse_shared
    from solvers.kinds.table import part_of
    from solvers.runtime import notices
    from solvers.runtime.limits import USUAL_GIGABYTES, USUAL_SECONDS, Allowance

    _check_pairs(arguments)
    console = Console(arguments.verbose)
    notices.listeners[:] = [console.notice]
    allowance = Allowance(arguments.time_limit or USUAL_SECONDS, arguments.memory_limit or USUAL_GIGABYTES)
    classroom = _classroom(arguments, cleanup)
    definitions = part_of("custom", "definitions")(
        arguments.problem, allowance, classroom.locate if classroom else None
    )
    options = _options(arguments, allowance, definitions.heuristics, classroom)
    console.user_heuristics = tuple(heuristic.name for heuristic in options.settings.heuristics)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # None where it was closed
    stdin = None if sys.stdin.isatty() else sys.stdin.buffer
    paths = arguments.paths or ([] if stdin or arguments.problem else [Path("inputs")])
    names = (*console.user_heuristics, *definitions.heuristics)
    reader = Reader(
        arguments.goal, names, parse_shared(" ".join(arguments.shared)), definitions, bool(arguments.baseline)
    )
    with contextlib.closing(definitions):
        inputs = gather(paths, stdin, reader, options.out)
    has_problems = bool(inputs.entries)
    if has_problems and classroom:
        options = classroom.begin(inputs, options, reader.contents.files | reader.named_files | _file_behind_stdin())
    console.read(inputs)
    inputs.checks += unchecked(inputs, reader)
    for name in sorted(reader.unused - {"ignore"}) if inputs.entries else ():
        console.say(f"--with {name}= applies to no problem of this batch.")
    if not has_problems:
        raise InputError("there is no valid problem, so nothing was written.")
    code = {Path(module.file).resolve() for own in options.settings.heuristics for module in own.code.modules}
    code |= {Path(file).resolve() for program in options.submissions.programs for file in program.files}
    code |= {Path(file).resolve() for file in definitions.files}
    read = (
        reader.contents.files
        | reader.named_files
        | code
        | {file.resolve() for file in (*arguments.answers, arguments.roster, *arguments.submissions) if file}
        | _file_behind_stdin()
    )
    options = dataclasses.replace(options, inputs=frozenset(read))
    command = Command(inputs, options, arguments.baseline, [classroom] if classroom else [])
    ci_files = CiFiles(arguments.junit, arguments.summary, arguments.gradescope)
    ci_files.check(options.inputs, options.out, {task.directory for task in command.tasks})
    console.begin(len(command.tasks))
    try:
        ending = command.run(console, arguments.jobs, arguments.scheduler)
    finally:
        console.stop()
    console.sum_up(ending, options.out, classroom.said if classroom else ())
    ci_files.write(ending.batch, classroom.for_gradescope if classroom else None)
    if ending.fault:
        raise OSError(ending.fault)
    if ending.interrupted:
        return INTERRUPTED
    return BAD_INPUT if ending.batch.rejections else FAILED if ending.batch.failures else ALL_REPORTED


def _check_pairs(arguments: argparse.Namespace) -> None:
    """An option that would do nothing is refused."""
    code = ("solver", "function", "heuristic", "maze_heuristic", "problem")
    needs = {
        "worse": ("baseline",),
        "answer_file": ("solver",),
        "answer_after": ("solver",),
        "grade_column": ("roster",),
        "submissions": code,
        "course": code,
        "unconfined": code,
        "gradescope": (*code, "answers"),
    }
    for name, others in needs.items():
        if getattr(arguments, name) and not any(getattr(arguments, other) for other in others):
            option, *wanted = (f"--{one.replace('_', '-')}" for one in (name, *others))
            raise InputError(f"{option} does nothing alone. Add {' or '.join(wanted)}.")
    if arguments.rehearse and (arguments.answers or arguments.regrade or arguments.gradescope or arguments.prune):
        raise InputError("--rehearse changes no grade. Leave out --answers, --regrade, --gradescope and --prune.")
    if (arguments.submissions or arguments.course) and arguments.scheduler:
        raise InputError(
            "the files of --submissions and --course are laid out on this machine alone. Leave --scheduler out."
        )


def _file_behind_stdin() -> set[Path]:
    """Where the system tells."""
    return {file for file in [Path("/dev/stdin").resolve()] if file.is_file()}


def _classroom(arguments: argparse.Namespace, cleanup: contextlib.ExitStack) -> "Classroom | None":
    """It is loaded only for work that is marked or printed, and for a site that has some."""
    asking = (
        *("solver", "function", "heuristic", "maze_heuristic", "answers", "roster"),
        *("handout", "per_sheet", "rehearse", "regrade", "submissions", "course"),
    )
    has_a_class = any((arguments.out / name).exists() for name in ("marks.json", "grades.csv", "handout.html"))
    if not has_a_class and not any(getattr(arguments, name) for name in asking):
        return None
    from solvers.classroom.command import Classroom, Request

    arguments.per_sheet = arguments.per_sheet or int(arguments.handout)
    return Classroom(Request(**{name: getattr(arguments, name) for name in Request._fields}), cleanup)


def _options(
    arguments: argparse.Namespace, allowance: "Allowance", of_problems: list[str], classroom: "Classroom | None"
) -> "Options":
    from solvers.batch.planning import Options
    from solvers.batch.submissions import Submissions
    from solvers.runtime.notices import announce
    from solvers.search.result import MOST_NODES, Limits
    from solvers.search.settings import Settings

    programs, heuristics = classroom.code() if classroom else ([], ())
    own = [heuristic.name for heuristic in heuristics]
    of_a_class = [heuristic.name for heuristic in heuristics if heuristic.is_a_students]
    if (arguments.max_nodes or 0) > MOST_NODES:
        announce(f"--max-nodes holds in full for ida and iddfs. The searches that store states stop at {MOST_NODES:,}.")
    if arguments.style:
        from solvers.reports.charts.plots import check_style

        check_style(arguments.style)
    limits = Limits(arguments.max_nodes, arguments.time_limit, arguments.memory_limit)
    return Options(
        arguments.out,
        Settings(limits, arguments.tables == "large", heuristics, arguments.trace),
        None if arguments.algorithms is None else _algorithms(arguments.algorithms, own + of_problems, of_a_class),
        arguments.pictures,
        arguments.force,
        () if arguments.rehearse else tuple(dict.fromkeys(arguments.require)),
        Submissions.named(programs, own, allowance, travel=bool(arguments.scheduler)),
        arguments.versus,
        FigureChoices(arguments.figures == "pdf" or bool(arguments.style), arguments.effort, arguments.style),
        arguments.prune,
        arguments.worse or "longer",
    )


def _algorithms(typed: str, own: list[str], of_a_class: list[str]) -> tuple[Algorithm, ...]:
    """Each heuristic of a class gets A*, unless it has another search."""
    from solvers.kinds.table import algorithms_named

    chosen = () if typed.strip().lower() == "none" else algorithms_named(typed, tuple(own))
    used = {algorithm.heuristic for algorithm in chosen}
    return (*chosen, *(Algorithm(SEARCHES["astar"], name) for name in of_a_class if name not in used))
