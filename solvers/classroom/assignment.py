"""Holds a batch's problems against those that its site has printed and marked before."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from solvers.classroom.marks.book import Book, Sort
from solvers.classroom.paper.handout import HANDOUT, SAVED_PROBLEMS
from solvers.classroom.questions import Posed, impostors, names_of, numbered_as_printed
from solvers.classroom.reading.roster import plain
from solvers.formats.entries import Entry, each_once
from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.notices import announce

_CAUSE = "Was a --with option left out, or was the list, the roster or a problem's file changed?"
_REGRADE = "If you corrected it, add --regrade with its name."


def terms_of(entry: Entry, sort: Sort, require: Collection[str], book: Book) -> str:
    """All that decides a mark besides the problem and the work. Marks on other terms do not count."""
    marking, is_optimal_required = entry.marking, entry.marking.asks_for_the_optimum(require)
    if sort == "answer":
        return fingerprint(marking.ties, steps_on_a_sheet(entry, book), is_optimal_required)
    if sort == "problem":
        return fingerprint(marking.most_expanded, str(entry.expect), "consistent" in require)
    if sort == "heuristic":
        return fingerprint(marking.most_expanded, is_optimal_required, "consistent" in require)
    order = (marking.ties, marking.steps, marking.stated) if marking.like else ()
    return fingerprint(order, marking.most_expanded, is_optimal_required)


def steps_on_a_sheet(entry: Entry, book: Book) -> int:
    """An order is asked for only as far as its table goes."""
    table = book.tables.get(entry.question)
    return entry.marking.steps or (table.rows if table else 0)


def corrections(entries: Sequence[Entry], book: Book, names: Iterable[str]) -> dict[str, Entry]:
    """For --regrade: by the key of each earlier question, the line that takes its place."""
    questions = each_once(entries)
    marked = [question.posed for question in book.questions.values()]
    earlier = {posed.key: posed for posed in (*book.printed, *marked)}
    listed = {entry.question for entry in questions}
    dropped = [posed for posed in earlier.values() if posed.key not in listed]
    replaced: dict[str, Entry] = {}
    for name in names:
        changed = []
        for entry in _entries_called(name, questions):
            if entry.question in earlier:  # the same problem, so it takes its own place
                replaced[entry.question] = entry
            else:
                changed.append(entry)
        replaced |= _paired_by_name(changed, dropped)
    return replaced


def _entries_called(name: str, questions: Sequence[Entry]) -> list[Entry]:
    meant = []
    for entry in questions:
        its_names = (str(entry.number), *names_of(entry))
        if plain(name) in map(plain, its_names):
            meant.append(entry)
    if not meant:
        raise InputError(f"--regrade: no problem of this list is called {quoted(name)}. Give its name= or number.")
    return meant


def _paired_by_name(changed: Sequence[Entry], dropped: Sequence[Posed]) -> dict[str, Entry]:
    """Each changed line, by the key of the dropped question that had its name. Several of one name pair in order."""
    pairs: dict[str, Entry] = {}
    for name in {Posed.of(entry).name for entry in changed}:
        new = [entry for entry in changed if Posed.of(entry).name == name]
        old = [posed for posed in dropped if posed.name == name]
        if len(old) != len(new):
            raise InputError(
                f"--regrade: cannot tell which earlier problem {new[0].title} corrects. "
                "Give the whole list, and keep the problem's name."
            )
        old.sort(key=lambda posed: posed.number)
        for posed, entry in zip(old, new):
            pairs[posed.key] = entry
    return pairs


def held_against_the_site(
    entries: list[Entry], book: Book, out: Path, *, has_sheets: bool, has_code: bool, is_a_class: bool, prints: bool
) -> list[Entry]:
    """With the numbers that were printed. A program may be tried on an edited problem, but a student's work may not."""
    is_students_work = has_sheets or (has_code and (is_a_class or any(entry.owner for entry in entries)))
    marked = _marked_for_students(book, is_a_class)
    # A new handout may replace the old one, until somebody has been marked on that.
    replaces_the_handout = prints and not is_students_work and not any(posed.key in marked for posed in book.printed)
    if not replaces_the_handout:
        _refuse_other_than_printed(entries, book.printed, has_sheets or prints, out)
        entries = numbered_as_printed(entries, book.printed)
    elif any(impostors(entries, book.printed, go_by_number=True)):
        announce(f"This handout has other problems than the one that it replaces. {_CAUSE}")
    if is_students_work or prints:
        _refuse_other_than_marked(entries, [book.questions[key].posed for key in marked], out)
    return entries


def _marked_for_students(book: Book, is_a_class: bool) -> set[str]:
    """The keys of the questions with such a mark. Outside a class, a program may be the instructor's own."""
    return {
        mark.question
        for mark in book.marks
        if is_a_class or mark.by == "answer" or mark.owner or book.questions[mark.question].owner
    }


def _refuse_other_than_printed(entries: Sequence[Entry], printed: Sequence[Posed], by_number: bool, out: Path) -> None:
    """Marks against other problems than the students were given would all be wrong."""
    for entry in impostors(entries, printed, by_number):
        saved = out / f"{SAVED_PROBLEMS}.txt"
        mend = f"Give {saved} in place of the list" if saved.exists() else "Give the handout's own list and options"
        raise InputError(
            f"{entry.title} ({entry.source}) is not the problem that {out / HANDOUT} has in its place, so the site "
            f"was left as it was. {_CAUSE} {mend}, or use another --out. {_REGRADE}"
        )


def _refuse_other_than_marked(entries: Sequence[Entry], marked: Sequence[Posed], out: Path) -> None:
    for entry in impostors(entries, marked, go_by_number=False):
        raise InputError(
            f"{entry.title} ({entry.source}) is not the problem that was marked under that name in {out}, so the "
            f"site was left as it was. {_CAUSE} {_REGRADE} For a new assignment, use another --out."
        )
