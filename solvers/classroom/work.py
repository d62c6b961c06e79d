"""The work that one command marks: whose each piece is, and which questions it is set."""

import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from solvers.batch.submissions import Answer, Submissions, apart_from_ours
from solvers.classroom.assignment import steps_on_a_sheet, terms_of
from solvers.classroom.marks.book import Book, Mark
from solvers.classroom.reading.answers import Written
from solvers.classroom.reading.roster import Roster
from solvers.formats.entries import Entry, each_once
from solvers.formats.marking import Marking
from solvers.judge.orders.marker import check_it_can_mark_code
from solvers.judge.programs import Program
from solvers.judge.replies import Reply
from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.user_heuristic import UserHeuristic

Rows = dict[tuple[str, str, str], Written]  # by question, who and search


def check_the_lines(programs: Sequence[Program], entries: Sequence[Entry]) -> None:
    has_functions = any(program.function for program in programs)
    used = {name for program in programs for name in program.placeholders}
    for entry in each_once(entries):
        if programs and entry.searched:
            check_it_can_mark_code(entry.marking, entry.searched, has_functions)
        if "file" in used and not entry.file:
            raise InputError(f"{{file}} stands for a problem's own file, and {entry.source} gives none. Use {{}}.")
        if "call" in used and not entry.marking.call:
            raise InputError(f"{{call}} stands for a line's call= or like=, and {entry.source} has neither. Add one.")


def with_the_class(
    submissions: Submissions,
    heuristics: Sequence[UserHeuristic],
    authors: Collection[str],
    rows: Rows,
    entries: Sequence[Entry],
    roster: Roster,
    book: Book,
) -> Submissions:
    """With these rows as answers, and with the owner of each submission. `authors` are those who hand in problems."""
    programs, answering = {program.name for program in submissions.programs}, {who for _, who, _ in rows}
    estimating = {heuristic.who for heuristic in heuristics if heuristic.who}
    owners = _owners(roster, programs | set(authors), estimating, answering, submissions.is_a_download)
    programs |= {mark.who for mark in book.marks if mark.by == "program"}
    name_of = functools.cache(lambda who: apart_from_ours(who, [heuristic.name for heuristic in heuristics]))
    questions, suffixes, answers = {entry.question: entry for entry in each_once(entries)}, _suffixes(entries), []
    for (question, who, search), (moves, order, cost) in rows.items():
        name, entry = name_of(who), questions[question]
        suffix = suffixes[question] or (" (answer)" if name in programs else "")
        suffix += f" ({Algorithm.named(search).title})" if search else ""
        marking = Marking(search, ties=entry.marking.ties, steps=steps_on_a_sheet(entry, book))
        reply = Reply(name, "answer", moves, name + suffix, marking=marking, order=order if search else None, cost=cost)
        answers.append(Answer(question, reply))
        owners[name] = owners[who]
    found = replace(submissions, answers=tuple(answers), owners=owners, variants=_variants(entries))
    return _without_empty_uploads(found, book)


def latest_rows(given: Rows, entries: Sequence[Entry], book: Book, require: Collection[str]) -> Rows:
    """The rows to judge: these, with the stored cells that they leave empty, and those marked on other terms."""
    stored: dict[tuple[str, str], list[Mark]] = {}
    for mark in book.marks:
        if mark.by == "answer":
            stored.setdefault((mark.question, mark.person), []).append(mark)
    rows, corrected = Rows(), set()
    for (question, who, search), written in given.items():
        earlier = _same_row(stored.get((question, who.casefold()), []), search)
        if earlier and any(written):
            corrected.add(earlier.key)
            cells = (new or old for new, old in zip(written, earlier.written or (None, None, None)))
            rows[question, who, search or earlier.search] = Written(*cells)
        elif not earlier:
            rows[question, who, search] = written
    for mark in _outdated(entries, book, require):
        if mark.written and mark.key not in corrected:
            rows[mark.question, mark.owner or mark.who, mark.search] = Written(*mark.written)
    return rows


def _same_row(stored: list[Mark], search: str) -> Mark | None:
    """A row that names no search is the same as the student's only other row."""
    same = [mark for mark in stored if mark.search == search]
    if not same and len(stored) == 1 and not (search and stored[0].search):
        return stored[0]
    return next(iter(same), None)


def _outdated(entries: Sequence[Entry], book: Book, require: Collection[str]) -> Iterator[Mark]:
    terms = {entry.question: terms_of(entry, "answer", require, book) for entry in each_once(entries)}
    return (mark for mark in book.marks if mark.by == "answer" and terms.get(mark.question, mark.terms) != mark.terms)


def _without_empty_uploads(submissions: Submissions, book: Book) -> Submissions:
    """A late upload that lacks the file, such as a README alone, takes no mark away."""
    has_run = {mark.person for mark in book.marks if mark.by == "program" and mark.status != "error"}
    kept = []
    for program in submissions.programs:
        if program.lack and (submissions.owners[program.name] or program.name).casefold() in has_run:
            announce(f"{program.name} keeps the earlier marks, as this upload cannot be run: {program.lack}")
        else:
            kept.append(program)
    return replace(submissions, programs=tuple(kept))


def _variants(entries: Sequence[Entry]) -> dict[str, str]:
    """Where one problem is set for several searches, a program runs once for each."""
    ways: dict[str, list[Marking]] = {}
    for entry in each_once(entries):
        known = ways.setdefault(entry.problem.directory, [])
        known += [entry.marking.for_judging] if entry.marking.for_judging not in known else []
    variants = {}
    for entry in each_once(entries):
        known, marking = ways[entry.problem.directory], entry.marking.for_judging
        is_telling = marking.call and [one.call for one in known].count(marking.call) == 1
        if known[1:]:
            variants[entry.question] = f" ({marking.call if is_telling else known.index(marking) + 1})"
    return variants


def _owners(
    roster: Roster, programs: set[str], heuristics: set[str], answering: set[str], is_a_download: bool
) -> dict[str, str]:
    """By who: their name on the roster, if they have one."""
    owners = {who: roster.find(who) for who in sorted(programs | heuristics | answering)}
    for coders in (programs, heuristics):
        firsts: dict[str, str] = {}
        for who in sorted(coders):
            if owners[who] and firsts.setdefault(owners[who], who) != who:
                raise InputError(f"{firsts[owners[who]]} and {who} are both the work of {owners[who]}. Keep one.")
    judged = "judged only on the common problems" if is_a_download else "judged on everyone's problems"
    for some, result in ((programs | heuristics, judged), (answering, "added to the class")):
        if roster.names and (strangers := sorted(who for who in some if not owners[who])):
            announce(f"Not named as anyone on the roster, and so {result}: {'; '.join(strangers)}.")
    return owners


def _suffixes(entries: Sequence[Entry]) -> dict[str, str]:
    """By question: what tells an answer to it from the same student's answer to another with the same problem."""
    suffixes, owners_so_far = {}, dict[str, set[str]]()
    for entry in each_once(entries):
        owners = owners_so_far.setdefault(entry.problem.directory, set())
        is_set_again = bool(owners & {"", entry.owner} if entry.owner else owners)
        suffixes[entry.question] = f" (question {entry.number})" if is_set_again else ""
        owners.add(entry.owner)
    return suffixes
