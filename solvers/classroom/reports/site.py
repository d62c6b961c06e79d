"""The class's files at the top of a site, and what the console says of them."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from solvers.batch.store import Folder
from solvers.classroom.marks.book import Book, Mark
from solvers.classroom.marks.submissions import Submission, points_text, submissions_of
from solvers.classroom.reading.roster import roster_of
from solvers.classroom.reports.gradebook import GRADEBOOK, Cell, Gradebook, states_a_maximum, unplaced_work
from solvers.classroom.reports.pages import CLASS, draw_class
from solvers.classroom.reports.sheets import GRADES, grades_sheet
from solvers.reports.subject import Files
from solvers.reports.words import counted

_MOST_LINES = 200


class ClassSite:
    def __init__(self, book: Book, top: Folder) -> None:
        """It is made before the book gets any new marks."""
        self._book, self._top = book, top
        self.submissions = self._earlier = submissions_of(book)
        self.said: list[str] = []
        self._cells: dict[str, Cell] = {}

    @property
    def outdated(self) -> set[str]:
        return _files_of(self._earlier) - _files_of(self.submissions)

    def if_damaged(self) -> Files:
        """Its files again, if one is missing."""
        names = CLASS, GRADES, *(submission.page for submission in self.submissions)
        is_whole = not self._top.orphaned and all(map(self._top.holds, names))
        return self._files("") if self.submissions and not is_whole else {}

    def with_new_marks(self, latest: Collection[Mark], tally: str) -> Files:
        """`tally` is the count of this batch's checks."""
        self.submissions = submissions_of(self._book, latest)
        if not self.submissions:
            return {}
        files = self._files(tally)
        self.said = [*self._of_each(), *self._of_the_class()]
        return files

    def _files(self, tally: str) -> Files:
        book, files = self._book, {GRADES: grades_sheet(self.submissions)}
        if book.class_list:
            gradebook = Gradebook(book)
            self._cells = gradebook.fill(self.submissions, may_be_absent=not self._unplaced)
            files[GRADEBOOK] = gradebook.file
        files |= draw_class(self.submissions, self._cells, tally)
        was_hidden = {submission.who: _hidden_from(submission) for submission in self._earlier}
        for submission in self.submissions:
            # A page that an earlier version wrote stays, as it has its own points and pictures that were not stored.
            # But it is drawn again if it would show a problem that has since been hidden.
            is_inherited = {mark.is_inherited for mark in submission.all_marks} == {True}
            hides_no_more = _hidden_from(submission) <= was_hidden.get(submission.who, set())
            if (submission.is_kept or is_inherited) and hides_no_more and self._top.read(submission.page):
                del files[submission.page]
        return files

    @property
    def _unplaced(self) -> list[str]:
        return unplaced_work(self._book, roster_of(self._book.class_list))

    def _of_each(self) -> Iterator[str]:
        marked = [submission for submission in self.submissions if submission.latest]
        for submission in marked[:_MOST_LINES]:
            yield f"{submission.who}: {submission.latest_sentence}"
            yield from (f"  {sentence}" for sentence in submission.on_the_order())
            for case in submission.cases[:1]:
                yield f"  It also fails on a small case: {case.command}"
        if marked and (others := sum(bool(one.all_marks) for one in self.submissions) - len(marked)):
            yield f"The class keeps {counted(others, 'submission')} of earlier commands. --prune would drop them."

    def _of_the_class(self) -> Iterator[str]:
        out, before = self._top.path, {one.who: one.score for one in self._earlier if not one.is_waiting}
        if lowered := [
            f"{one.who}, from {points_text(before[one.who])} to {points_text(one.score)}"
            for one in self.submissions
            if one.is_scored and not one.is_waiting and one.score < before.get(one.who, 0) - 1e-9
        ]:
            yield f"Lower than the score that it replaces: {'; '.join(lowered)}."
        if waiting := [one for one in self.submissions if one.is_waiting]:
            titles = dict.fromkeys(question.title for one in waiting for question in one.waits_for)
            yield (
                f"Waiting, with no score yet: {_names(waiting)}. Their work has not been marked on "
                f"{'; '.join(list(titles)[:5])} as it is set now. Give that work again."
            )
        yield f"See {out / CLASS} and {out / GRADES}."
        if self._cells:
            yield f"The roster with its scores is {out / GRADEBOOK}."
            if not states_a_maximum(self._book):
                yield "It does not say what the column is worth, so the scores are not scaled."
            yield from self._of_the_gradebook()

    def _of_the_gradebook(self) -> Iterator[str]:
        listed = [one for one in self.submissions if one.student and not one.is_waiting]
        absent, unplaced = [one for one in listed if not one.all_marks], self._unplaced
        if absent and unplaced:
            yield (
                f"No work was found for these, and their cells are left as they were: {_names(absent)}. The work of "
                f"{'; '.join(unplaced)} may be theirs. If it is a group's, name that in a roster's column Group."
            )
        elif absent:
            yield f"These handed in nothing, and score 0 if it had no grade: {_names(absent)}."
        if kept := [one for one in listed if one.all_marks and self._cells[one.who].is_the_rosters]:
            yield f"These keep the grade that you gave them: {_names(kept)}."


def _hidden_from(submission: Submission) -> set[str]:
    return {key for key, question in submission.questions.items() if question.is_hidden}


def _names(submissions: Iterable[Submission]) -> str:
    return "; ".join(submission.who for submission in submissions)


def _files_of(submissions: Sequence[Submission]) -> set[str]:
    return {name for one in submissions for name in (one.page, *(case.file for case in one.cases))}
