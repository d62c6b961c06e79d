"""What a later command does to the grades that a class already has."""

from collections.abc import Sequence

from solvers.reports.marking.marks import Gradebook
from solvers.reports.marking.sheets import grades_on_the_roster
from solvers.reports.marking.submissions import Submission, points_text
from solvers.reports.words import counted
from solvers.runtime.errors import quoted
from solvers.runtime.notices import announce


def replace_the_rosters_grades(book: Gradebook, submissions: Sequence[Submission]) -> None:
    """Of those who were marked just now."""
    grades = grades_on_the_roster(book)
    marked = (one.student.name for one in submissions if one.student and one.latest)
    book.replaced_grades |= {name: grades.get(name, "") for name in marked}


def announce_the_surprises(earlier: Sequence[Submission], submissions: Sequence[Submission]) -> None:
    before = {one.who: one.score for one in earlier}
    lowered = [
        f"{one.who}, from {points_text(before[one.who])} to {points_text(one.score)}"
        for one in submissions
        if one.is_scored and one.score < before.get(one.who, 0) - 1e-9
    ]
    if lowered:
        announce(f"Lower than the score that it replaces: {'; '.join(lowered)}.")
    if behind := [one for one in submissions if one.not_run_on]:
        titles = ", ".join(map(quoted, sorted({title for one in behind for title in one.not_run_on})))
        announce(
            f"The code of {counted(len(behind), 'submission')}, such as {behind[0].who}, has not run on {titles}. "
            "Their scores leave that out. To count it for everyone, mark the whole class again."
        )
