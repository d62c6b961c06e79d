"""Makes a batch that is printed or marked fit what its site has printed and marked before."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from solvers.batch.inputs import Inputs
from solvers.batch.marking.marks_file import read_gradebook
from solvers.batch.planning import Options
from solvers.batch.store import Folder
from solvers.formats.entries import Entry
from solvers.judge.classroom.questions import Posed, impostors, numbered, numbered_as_printed
from solvers.judge.classroom.roster import roster_of
from solvers.reports.paper.handout import HANDOUT, SAVED_PROBLEMS
from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce

_CAUSE = "Was a --with option left out, or was the list, the roster or a problem's file changed?"


def with_the_class(inputs: Inputs, options: Options, answers: Sequence[Path]) -> Options:
    """Numbers the entries, and adds the faults of the answer sheets to the rejections."""
    is_marked = bool(answers) or options.has_submissions
    if options.class_list and not is_marked:
        raise InputError("--roster is for marking. Add --submissions, --solver, --function or --answers.")
    if not is_marked and not options.per_sheet:
        return options
    book, entries = read_gradebook(Folder(options.out)), numbered(inputs.entries)
    earlier = [] if options.prune else book.marks
    # A program may be tried on an edited problem. What was set to a student must stay as it was.
    keys = {mark.question for mark in earlier if mark.by == "answer" or book.questions[mark.question].owner}
    is_students_work = bool(answers) or (is_marked and any(entry.owner for entry in entries))
    if is_students_work or not options.per_sheet or any(posed.key in keys for posed in book.printed):
        _refuse_other_than_printed(entries, book.printed, bool(answers or options.per_sheet), options.out)
        entries = numbered_as_printed(entries, book.printed)
    elif any(impostors(entries, book.printed, go_by_number=True)):
        announce(f"This handout has other problems than the one that it replaces. {_CAUSE}")
    if is_students_work or options.per_sheet:
        _refuse_other_than_marked(entries, [book.questions[key].posed for key in keys], options.out)
    class_list = options.class_list or (None if options.prune else book.class_list)
    roster, book.marks = roster_of(class_list, [entry.owner for entry in entries]), earlier
    submissions, faults = options.submissions.with_class(answers, entries, roster, options.settings.heuristics, book)
    inputs.entries = entries
    inputs.rejections += faults
    return replace(options, submissions=submissions)


def _refuse_other_than_printed(entries: Sequence[Entry], printed: Sequence[Posed], by_number: bool, out: Path) -> None:
    """Marks against other problems than the students were given would all be wrong."""
    for entry in impostors(entries, printed, by_number):
        saved = out / f"{SAVED_PROBLEMS}.txt"
        mend = f"Give {saved} in place of the list" if saved.exists() else "Give the handout's own list and options"
        raise InputError(
            f"{entry.title} ({entry.source}) is not the problem that {out / HANDOUT} has in its place, so the site "
            f"was left as it was. {_CAUSE} {mend}, or use another --out."
        )


def _refuse_other_than_marked(entries: Sequence[Entry], marked: Sequence[Posed], out: Path) -> None:
    for entry in impostors(entries, marked, go_by_number=False):
        raise InputError(
            f"{entry.title} ({entry.source}) is not the problem that was marked under that name in {out}, so the "
            f"site was left as it was. {_CAUSE} For a new assignment, use another --out or other names."
        )
