"""Tells a problem list from a grid, and its problems from its titles."""

import itertools
import re

from solvers.formats.refusals import NoProblem
from solvers.formats.text import SAMPLED_LINES, Line, uncommented
from solvers.formats.titles import title_choices, whole_numbers, words_test
from solvers.kinds.custom.reading import PROBLEM_LINE
from solvers.kinds.graph.reading.arrows import is_one_line
from solvers.kinds.puzzle.model import USUAL_GOALS, usual_goal
from solvers.kinds.puzzle.reading.boards import (
    Shape,
    holds_a_board,
)
from solvers.kinds.puzzle.reading.lines import board_on, subject_of
from solvers.kinds.reading.kind import ProblemList
from solvers.kinds.reading.list_lines import keywords, misspelt_keyword

KEYWORD = re.compile(rf"""[\s"]*({"|".join(keywords())})(?![^\s",;])""", re.IGNORECASE)
_MOST_TITLES = 10
_SAMPLED_CHARACTERS = 20_000


def is_meant_as_a_problem(line: Line) -> bool:
    text = line.text[:1000]
    keyword = KEYWORD.match(line.text)
    if PROBLEM_LINE.match(text):
        return True
    return bool((keyword and keyword[1].islower()) or misspelt_keyword(text) or holds_a_board(text))


def has_a_problem_line(lines: list[Line]) -> bool:
    """Then it is a list, whatever its comments draw, and however many of its other lines are mistyped."""
    return any(map(_is_surely_a_problem, _sample(lines)))


def is_mostly_boards(lines: list[Line], shape: Shape | None = None) -> bool:
    sample = _sample(lines)
    body = _without(_titles(sample), sample)
    if shape and min(shape) > 1 and _most_have_shape(body[:20], shape):
        return True
    if not body or _begins_with_a_size(body):
        return False
    body = body[: max(3, _SAMPLED_CHARACTERS // len(body[0].text))]
    return _most_are_problems(body) or _is_one_mistyped_board(body, lines)


def _most_have_shape(lines: list[Line], shape: Shape) -> bool:
    boards = [line for line in lines if board_on(line, shape) is not None]
    return 2 * len(boards) > len(lines)


def _begins_with_a_size(lines: list[Line]) -> bool:
    size = whole_numbers(lines[0])
    return len(lines) > 1 and len(size) in (1, 2) and max(size) < 100


def _most_are_problems(lines: list[Line]) -> bool:
    """At least one must be a board. Half are enough if they are long, as a short row may hold each tile by chance."""
    boards = [line for line in lines if holds_a_board(subject_of(line))]
    if not boards:
        return False
    with_keywords = [line for line in lines if line not in boards and KEYWORD.match(line.text)]
    long_boards = [line for line in boards if len(line.text) >= 9]
    return 2 * (len(boards) + len(with_keywords)) > len(lines) or 2 * len(long_boards) >= len(lines)


def _is_one_mistyped_board(body: list[Line], lines: list[Line]) -> bool:
    """One line of numbers is a mistyped board sooner than a maze."""
    if len(body) != 1:
        return False
    (only,) = body
    if len(whole_numbers(only)) == 2 and len(only.text) < 10:
        return False  # a size, above rows that begin with #
    with_digits = [line for line in lines[:SAMPLED_LINES] if re.search(r"\d", line.text[:100])]
    is_last_with_digits = with_digits[-1:] == [only]
    return is_last_with_digits and bool(re.fullmatch(r'[\d\s,;/_x"]{5,}', subject_of(only)))


def is_all_words(lines: list[Line]) -> bool:
    """Such a file is best answered line by line."""
    return all(map(words_test(lines), (line for line in lines[:SAMPLED_LINES] if not line.is_empty)))


def read_listing(lines: list[Line]) -> ProblemList:
    filled = uncommented(lines)
    if not filled:
        raise NoProblem("there are only comments here. Add a problem.")
    titles = _titles(filled)
    body = _without(titles, filled)
    choices = title_choices(titles)
    if len(body) == 2 and _is_a_bare_board(body[0]) and _is_a_bare_board(body[1], is_usual_goal=True):
        pair = Line(body[0].number, " -> ".join(subject_of(line).strip() for line in body))
        return ProblemList([pair], choices=(*choices, "The second line is a usual goal, so the two are one puzzle."))
    return ProblemList(body, choices=choices)


def _without(titles: list[Line], lines: list[Line]) -> list[Line]:
    numbers = {title.number for title in titles}
    return [line for line in lines if line.number not in numbers]


def _sample(lines: list[Line]) -> list[Line]:
    return uncommented(lines[: 50 * SAMPLED_LINES])[:SAMPLED_LINES]


def _is_a_bare_board(line: Line, is_usual_goal: bool = False) -> bool:
    if "=" in line.text or not holds_a_board(subject_of(line)) or not (draft := board_on(line)):
        return False
    board = draft.start
    goals = (usual_goal(name, board.rows, board.columns) for name in USUAL_GOALS)
    return not draft.goal and not draft.notes and (board.tiles in goals or not is_usual_goal)


def _is_surely_a_problem(line: Line) -> bool:
    """Not a title that happens to begin with "Maze", nor a grid's row that happens to hold each tile once."""
    if named := PROBLEM_LINE.match(line.text):
        return bool(named[3] or named[1][1:])  # "problem A" may be a title
    if keyword := KEYWORD.match(line.text):
        rest = line.text[keyword.end() :].strip(" \t,;")
        if re.match(r"=\s*(new|np|[\[({])", rest):
            return False  # source code
        names_a_file = keyword[1].islower() and re.search(r"\.(\w{3,4}|gr|gv|graphml)\b|=", rest)
        is_a_graph = keyword[1] == "graph" and is_one_line(rest)
        return bool(is_a_graph or re.match(r"random\b|[\w-]+=", rest) or names_a_file or keyword[1] + rest == "hunt")
    if len(line.text) > 200_000 or not re.search(r"\d", line.text[:200]):
        return False
    text = subject_of(line).strip(" \t,;")
    two_boards = re.fullmatch(r'"?[0-9_x]{8,9}[\s,;"]+[0-9_x]{8,9}"?', text) or "->" in text
    return bool(two_boards) and re.search(r"\d\W*$", text[-9:]) is not None and holds_a_board(text)


def _titles(lines: list[Line]) -> list[Line]:
    """The lines of words above a plain list of boards and its sections. Among keywords, they are mistakes."""
    has_words = words_test(lines)

    def is_title(line: Line) -> bool:
        is_like_a_problem = re.search(r"=|\.[a-z]{3}|\d{7}|\brandom$", line.text[:1000])
        is_lettered = re.fullmatch(r"problem \w", line.text.strip())
        return has_words(line) and bool(is_lettered or not is_meant_as_a_problem(line)) and not is_like_a_problem

    titles = list(itertools.takewhile(is_title, lines[:_MOST_TITLES]))
    below = lines[len(titles) : SAMPLED_LINES]
    has_keywords = any(KEYWORD.match(line.text) for line in below)
    if not titles or not below or has_keywords or not holds_a_board(subject_of(below[0])):
        return []
    headings = itertools.pairwise(lines[len(titles) :])
    return titles + [line for line, first in headings if is_title(line) and holds_a_board(subject_of(first))]
