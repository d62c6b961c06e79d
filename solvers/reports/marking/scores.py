"""What share of a problem's points a mark earns, and what a student's marks add up to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from statistics import fmean

from solvers.formats.marking import Marking
from solvers.reports.marking.marks import UNKNOWN_OWNER, Mark, Question
from solvers.search.result import Run, format_cost

_KEPT_OF_A_MESSAGE = 1000
Sort = tuple[str, str]  # of work: a program, a heuristic or an answer; and the search that an answer traces


def scored(mark: Mark, run: Run, marking: Marking, is_optimal_required: bool) -> Mark:
    """With a part for each thing that is asked of it. Code with no legal path earns none."""
    judgement = run.judgement or {}
    mark = mark._replace(must_be_optimal=is_optimal_required or judgement.get("must_be_optimal", False))
    parts, remark = {} if judgement.get("lacks_moves") else mark.shares, judgement.get("remark", "")
    if "order" in judgement or (marking.like and mark.by == "program"):
        parts["order"] = judgement.get("order", {}).get("share", 0)
    if "is_cost_right" in judgement:
        parts["cost"] = judgement["is_cost_right"]
    if mark.by != "answer" and (tiers := marking.tiers(judgement.get("our_count") if mark.is_right else 0)):
        parts["count"], words = _of_the_count(mark, run.count("expanded"), tiers)
        remark = f"{remark} {words if mark.is_right else ''}".strip()
    earns = mark.is_right or mark.by == "answer"
    return mark._replace(
        parts={name: float(share) if earns else 0 for name, share in parts.items()},
        fault=mark.fault or ("count" if mark.is_right and parts.get("count", 1) < 1 else None),
        message=f"{run.message}\n{judgement.get('errors', '')}".strip()[:_KEPT_OF_A_MESSAGE],
        remark=remark,
    )


def _of_the_count(mark: Mark, count: float | None, tiers: list[float]) -> tuple[float, str]:
    if count is None:
        return 0, "No count was printed. Print expanded=N."
    if mark.audit and mark.audit["admissible"] is False:
        return 0, "The heuristic is not admissible, so its count earns nothing."
    missed = [most for most in tiers if count > most]
    words = f"{count:,.0f} expansions are more than the {format_cost(missed[0])} allowed" if missed else ""
    return 1 - len(missed) / len(tiers), words and f"{words}{' for the next mark' if tiers[1:] else ''}."


class Scale:
    """The places in which a class earns points: each common question, and each number of the students' own."""

    def __init__(self, questions: Mapping[str, Question], by_student: Mapping[str, Sequence[Mark]]) -> None:
        self._questions, self._people = questions, {who.casefold() for who in by_student}
        self.points: dict[Hashable, float] = {}
        given: dict[Hashable, Counter[Sort]] = defaultdict(Counter)
        for marks in by_student.values():
            for place, sorts in self._grouped(marks).items():
                given[place].update(sorts.keys())
        self._asked = {place: _asked_among(sorts) for place, sorts in given.items()}
        for question in questions.values():
            self.points[self.place_of(question)] = question.points
        self._inherited = {key for key, question in questions.items() if question.owner == UNKNOWN_OWNER}
        self._total = sum(points for place, points in self.points.items() if place not in self._inherited)
        coders = sum(any(mark.by == "program" for mark in marks) for marks in by_student.values())
        common = (key for key, question in questions.items() if not question.owner and not question.wants_answers)
        self._added = {key for key in common if 0 < 2 * given[key]["program", ""] <= coders}

    def place_of(self, question: Question) -> Hashable:
        if question.owner and question.number:
            return question.number
        return "named after its student" if question.title.casefold() in self._people else question.key

    def not_run_on(self, marks: Collection[Mark]) -> set[str]:
        """Questions that were added after most of the class was marked. They cost its code no points."""
        is_code = any(mark.by == "program" for mark in marks)
        return self._added - {mark.question for mark in marks} if is_code else set()

    def out_of(self, marks: Collection[Mark]) -> float:
        """An inherited question may have been anyone's own, so it counts only for those who answered it."""
        inherited = self._inherited.intersection(mark.question for mark in marks)
        return self._total + len(inherited) - sum(self.points[key] for key in self.not_run_on(marks))

    def _grouped(self, marks: Iterable[Mark]) -> dict[Hashable, dict[Sort, list[Mark]]]:
        groups: dict[Hashable, dict[Sort, list[Mark]]] = {}
        for mark in marks:
            sorts = groups.setdefault(self.place_of(self._questions[mark.question]), {})
            sorts.setdefault((mark.by, mark.search), []).append(mark)
        return groups

    def earned(self, marks: Collection[Mark]) -> dict[Hashable, float]:
        """By place. A heuristic that is inadmissible anywhere earns nothing for its counts."""
        is_inadmissible = any(mark.audit and mark.audit["admissible"] is False for mark in marks)

        def share(mark: Mark) -> float:
            is_void = is_inadmissible and mark.by == "heuristic"
            return fmean(0 if is_void and name == "count" else share for name, share in mark.shares.items())

        return {
            place: self.points[place] * fmean(fmean(map(share, sorts[one])) if one in sorts else 0 for one in asked)
            for place, sorts in self._grouped(marks).items()
            if (asked := self._asked[place])
        }


def _asked_among(given: Counter[Sort]) -> list[Sort]:
    """A search that few students traced was not asked for, so it must not lower the others' scores."""
    most = max((count for (by, _), count in given.items() if by == "answer"), default=0)
    return [sort for sort, count in given.items() if sort[0] != "answer" or 2 * count > most]
