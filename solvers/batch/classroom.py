"""Makes a batch that is printed or marked fit what its site has printed and marked before."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from solvers.batch.inputs import Inputs
from solvers.batch.marks_file import read_gradebook, refuse_other_problems
from solvers.batch.planning import Options
from solvers.batch.store import Folder
from solvers.formats.questions import numbered


def with_the_class(inputs: Inputs, options: Options, answers: Sequence[Path]) -> Options:
    """Numbers the entries, and adds the faults of the answer sheets to the rejections."""
    is_marked = bool(answers) or options.has_entrants
    if not is_marked and not options.per_sheet:
        return options
    book = read_gradebook(Folder(options.out))
    # A new handout replaces the old one, unless students' work on the old one is marked in the same command.
    is_students_work = bool(answers) or (is_marked and any(entry.owner for entry in inputs.entries))
    printed = book.printed if is_students_work or not options.per_sheet else []
    inputs.entries = numbered(inputs.entries, printed)
    earlier = [] if options.prune else book.marks
    answered = [book.questions[key].posed for key in {mark.question for mark in earlier if mark.by == "answer"}]
    refuse_other_problems(inputs.entries, printed, answered, bool(answers), options.out)
    programs = {mark.who for mark in earlier if mark.by == "program"}
    entrants, faults = options.entrants.with_class(answers, inputs.entries, options.settings.heuristics, programs)
    inputs.rejections += faults
    return replace(options, entrants=entrants)
