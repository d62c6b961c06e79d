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
from typing import TYPE_CHECKING, Any

from solvers.arguments import parser
from solvers.reports.charts.choices import FigureChoices
from solvers.runtime.errors import InputError
from solvers.runtime.garbage import collect_garbage_seldom
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES

if TYPE_CHECKING:
    from solvers.batch.command import Ending
    from solvers.batch.inputs import Inputs
    from solvers.batch.planning import Options
    from solvers.batch.runner import Addition
    from solvers.classroom.command import Classroom
    from solvers.console import Console
    from solvers.kinds.reading.reader import Reader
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

    if (usable_cores() > 1 or arguments.problem) and not arguments.scheduler and lasting_cache():
        cleanup.enter_context(head_start())


def _run(arguments: argparse.Namespace, cleanup: contextlib.ExitStack) -> int:
    # Imported here, so that --help is instant.
    from solvers.batch.workers import in_the_first_worker
    from solvers.console import Console
    from solvers.kinds.table import part_of
    from solvers.runtime import notices
    from solvers.runtime.limits import USUAL_GIGABYTES, USUAL_SECONDS, Allowance

    _check_pairs(arguments)
    console = Console(arguments.verbose)
    notices.listeners[:] = [console.notice]
    allowance = Allowance(arguments.time_limit or USUAL_SECONDS, arguments.memory_limit or USUAL_GIGABYTES)
    classroom = _classroom(arguments, cleanup)
    definitions = part_of("custom", "definitions")(
        arguments.problem, allowance, classroom and classroom.locate, in_the_first_worker
    )
    options = _options(arguments, allowance, definitions.heuristics, classroom)
    console.user_heuristics = tuple(heuristic.name for heuristic in options.settings.heuristics)

    with contextlib.closing(definitions):
        inputs, reader = _read(arguments, definitions, console.user_heuristics)
    files_read = reader.contents.files | reader.named_files | _file_behind_stdin()
    has_problems = bool(inputs.entries)
    if has_problems and classroom:
        options = classroom.begin(inputs, options, files_read)
    _tell_what_was_read(inputs, reader, console)
    if not has_problems:
        raise InputError("there is no valid problem, so nothing was written.")
    options = dataclasses.replace(
        options, inputs=frozenset(files_read | _other_inputs(arguments, options, definitions))
    )
    return _solve(arguments, inputs, options, console, classroom)


def _read(arguments: argparse.Namespace, definitions: Any, heuristics: tuple[str, ...]) -> tuple["Inputs", "Reader"]:
    from solvers.batch.inputs import gather
    from solvers.kinds.reading.reader import Reader
    from solvers.kinds.reading.shared_options import parse_shared

    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # None where it was closed
    stdin = None if sys.stdin.isatty() else sys.stdin.buffer
    paths = arguments.paths or ([] if stdin or arguments.problem else [Path("inputs")])
    shared = parse_shared(" ".join(arguments.shared))
    names = (*heuristics, *definitions.heuristics)
    reader = Reader(arguments.goal, names, shared, definitions, has_a_baseline=bool(arguments.baseline))
    return gather(paths, stdin, reader, arguments.out), reader


def _tell_what_was_read(inputs: "Inputs", reader: "Reader", console: "Console") -> None:
    console.read(inputs)
    if reader.unused or inputs.left_out:
        from solvers.guard.unchecked import unchecked

        inputs.checks += unchecked(inputs, reader)
    if inputs.entries:
        for name in sorted(reader.unused - {"ignore"}):
            console.say(f"--with {name}= applies to no problem of this batch.")


def _other_inputs(arguments: argparse.Namespace, options: "Options", definitions: Any) -> set[Path]:
    """The code, and a class's files."""
    files = [*definitions.files, *arguments.answers, *arguments.submissions, arguments.roster]
    files += (module.file for heuristic in options.settings.heuristics for module in heuristic.code.modules)
    files += (file for program in options.submissions.programs for file in program.files)
    return {Path(file).resolve() for file in files if file}


def _solve(
    arguments: argparse.Namespace,
    inputs: "Inputs",
    options: "Options",
    console: "Console",
    classroom: "Classroom | None",
) -> int:
    from solvers.batch.command import Command

    additions: list[Addition] = [classroom] if classroom else []
    if arguments.baseline:
        from solvers.guard.baseline import Baseline

        additions.append(Baseline(arguments.baseline, options.out, inputs, arguments.worse or "longer"))
    command = Command(inputs, options, additions)
    ci_files = None
    if arguments.junit or arguments.summary or arguments.gradescope:
        from solvers.guard.ci_files import CiFiles

        ci_files = CiFiles(arguments.junit, arguments.summary, arguments.gradescope)
        ci_files.check(options.inputs, options.out, {task.directory for task in command.tasks})

    console.begin(len(command.tasks))
    try:
        ending = command.run(console, arguments.jobs, arguments.scheduler)
    finally:
        console.stop()
    console.sum_up(ending, options.out, classroom.said if classroom else ())
    if ci_files:
        ci_files.write(ending.batch, classroom.for_gradescope if classroom else None)
    return _status_of(ending)


def _status_of(ending: "Ending") -> int:
    if ending.fault:
        raise OSError(ending.fault)
    if ending.interrupted:
        return INTERRUPTED
    if ending.batch.rejections:
        return BAD_INPUT
    return FAILED if ending.batch.failures else ALL_REPORTED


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
    marks = ("submissions", "roster", "gradescope", "answers", "handout", "per_sheet", "rehearse")
    if arguments.assume and (set(arguments.require) - {"optimal"} or any(getattr(arguments, name) for name in marks)):
        raise InputError("--assume audits no heuristic, so no check of one and no mark may rest on it. Leave it out.")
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
        Settings(
            limits, arguments.tables == "large", heuristics, arguments.trace, assumes_admissible=bool(arguments.assume)
        ),
        None if arguments.algorithms is None else _algorithms(arguments.algorithms, own + of_problems, of_a_class),
        arguments.pictures,
        arguments.force,
        () if arguments.rehearse else tuple(dict.fromkeys(arguments.require)),
        Submissions.named(programs, own, allowance, travel=bool(arguments.scheduler)),
        arguments.versus,
        FigureChoices(arguments.figures == "pdf" or bool(arguments.style), arguments.effort, arguments.style),
        arguments.prune,
        has_a_baseline=bool(arguments.baseline),
    )


def _algorithms(typed: str, own: list[str], of_a_class: list[str]) -> tuple[Algorithm, ...]:
    """Each heuristic of a class gets A*, unless it has another search."""
    from solvers.kinds.table import algorithms_named

    chosen = () if typed.strip().lower() == "none" else algorithms_named(typed, tuple(own))
    used = {algorithm.heuristic for algorithm in chosen}
    return (*chosen, *(Algorithm(SEARCHES["astar"], name) for name in of_a_class if name not in used))
