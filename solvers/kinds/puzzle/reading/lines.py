"""Puzzles in a problem list, and from a file."""

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from solvers.formats import options as option
from solvers.formats.entries import Entry, Item
from solvers.formats.expectations import Expectation
from solvers.formats.options import Options
from solvers.formats.text import SAMPLED_LINES, Line
from solvers.kinds.puzzle.model import USUAL_GOALS
from solvers.kinds.puzzle.reading.boards import (
    PuzzleDraft,
    Shape,
    holds_a_board,
    parse_boards,
    with_blank_written,
    without_comment,
)
from solvers.kinds.puzzle.reading.goals import assumed_goal, board_title, check_goal, complete_puzzle, is_board_goal
from solvers.kinds.puzzle.reading.random_boards import random_boards
from solvers.kinds.reading.difficulty import Supply
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import (
    RANDOM_OPTIONS,
    USUAL_OPTIONS,
    KindReading,
    ListLine,
    ProblemList,
    is_a_file,
    out_of_its_cell,
)
from solvers.kinds.reading.list_lines import keywords, misspelt_keyword
from solvers.kinds.reading.random_lines import RandomLine
from solvers.kinds.reading.reader import Reader
from solvers.kinds.reading.source import Format
from solvers.runtime.errors import InputError, quoted

_BOARD_CHARACTERS = re.compile(r"[\d\s,;/_xX*.()\[\]>=→-]*|[0-9a-zA-Z]{16,36}(\s+(->\s+)?[0-9a-zA-Z]{16,36})?")
_NAMED_GOAL = re.compile(rf"(?:->|\s)\s?({'|'.join(USUAL_GOALS)})$", re.IGNORECASE)
_A_BOARD = "a board"


def _of_a_file(reader: Reader, draft: PuzzleDraft, form: Format, place: Place) -> Iterator[Item]:
    def completed(source: str, place: Place) -> Entry:
        title = place.level.stem if place.within else ""
        return _entry(reader, replace(draft, notes=draft.notes + place.notes), source, place, title)

    return reader.of_one_problem(reader.settled(place, "puzzle", form), draft.line, completed)


class PuzzleReading(KindReading):
    keyword = "puzzle"
    forms: ClassVar = {
        _A_BOARD: (*USUAL_OPTIONS, "owner", "size"),
        "puzzle FILE": (*USUAL_OPTIONS, "owner", "format", "cells", "size", "layer"),
        "puzzle random": (*USUAL_OPTIONS, *RANDOM_OPTIONS, "moves"),
    }
    contents: ClassVar = {PuzzleDraft: _of_a_file}
    has_directions = True

    def parse(self, text: str, folder: Path) -> ListLine:
        """A board needs no keyword."""
        text = out_of_its_cell(with_blank_written(text))
        rest = self.after_the_keyword(text)
        subject, options = option.split_options(text if rest is None else rest)
        if not subject:
            raise InputError("the line names no puzzle. Give a board, a file, or random.")
        if rest is not None and (is_a_file(folder, subject) or not _is_board(subject)):
            line = super().parse(text, folder)
            assert line
            return line
        subject = without_comment(subject)
        if goal := _NAMED_GOAL.search(subject):
            subject, options = subject[: goal.start()].rstrip(" ->"), {"goal": goal[1], **options}
        _refuse_words(text, subject)
        option.allow_only(options, self.forms[_A_BOARD], _A_BOARD)
        return ListLine(_A_BOARD, subject, options)

    def of_a_line(self, reader: Reader, line: ListLine, place: Place, within: ProblemList) -> Iterator[Item]:
        options = reader.options_for(line.form, place.options)
        shape = option.shape(options["size"]) if "size" in options else None
        draft = parse_boards(line.subject, shape)
        if draft.goal and "goal" in line.options:
            raise InputError("the line has two goals, a board and goal=. Keep one.")
        draft = replace(draft, notes=within.notes + draft.notes, choices=within.choices)
        is_of_the_set = not (draft.goal or "goal" in options or reader.goal or line.options)
        assumed = _assumed_for_the_set(within, shape) if is_of_the_set else ""
        yield _entry(reader, draft, place.named_at, replace(place, options=options), assumed=assumed)

    def random(self, line: RandomLine) -> Supply:
        return random_boards(line)

    def check_the_goal(self, goal: str) -> None:
        check_goal(goal)

    def reserves(self, name: str, value: str) -> bool:
        return name == "goal" and is_board_goal(value)

    def takes(self, name: str, options: Options, form: str) -> bool:
        if name == "goal":
            return is_board_goal(options[name])
        return "cost" not in options if name == "moves" else super().takes(name, options, form)


def _is_board(subject: str) -> bool:
    if _BOARD_CHARACTERS.fullmatch(subject):
        return True
    return not re.search(r"\.[a-zA-Z]", subject) and holds_a_board(subject)


def _refuse_words(text: str, subject: str) -> None:
    if meant := misspelt_keyword(text):
        raise InputError(f"a line cannot begin with {quoted(text.split()[0])}. Did you mean {meant}?")
    if re.search(r"^[^\W\d]{4}|\.[a-zA-Z]{3}", subject) and not _is_board(subject):
        raise InputError(
            f"{quoted(subject)} is no board. A line holds a board, or begins with {', '.join(keywords())} or problem."
        )


def subject_of(line: Line) -> str:
    """What stands before its options and its comment."""
    return re.split(r"#|\s[A-Za-z-]+\s*=", line.text[:200_001], maxsplit=1)[0]


def board_on(line: Line, shape: Shape | None = None) -> PuzzleDraft | None:
    try:
        return parse_boards(with_blank_written(subject_of(line)), shape)
    except InputError:
        return None


@functools.lru_cache(maxsize=1)
def _assumed_for_the_set(within: ProblemList, shape: Shape | None) -> str:
    """From a sample of the boards that stand alone on their lines."""
    drafts = (board_on(line, shape) for line in within.lines[:SAMPLED_LINES] if "=" not in line.text)
    return assumed_goal([draft.start for draft in drafts if draft and not draft.goal])


def _entry(reader: Reader, draft: PuzzleDraft, source: str, place: Place, title: str = "", assumed: str = "") -> Entry:
    """`assumed` is what is said of the goal of the set that the board belongs to."""
    options, notes, assumptions = place.options, draft.notes, list[str]()
    goal = options.get("goal") or reader.goal
    puzzle = complete_puzzle(draft, goal)
    if reader.is_the_lines_own("size", options) and option.shape(options["size"]) != (puzzle.rows, puzzle.columns):
        raise InputError(f"the board is {puzzle.size}, not size={options['size']}. Make them agree.")
    if draft.goal:
        if reader.is_the_lines_own("goal", options):
            assumptions.append(f"The board has a goal of its own, so goal={options['goal']} was not used.")
    elif not goal:
        assumptions.append(assumed or assumed_goal([draft.start]))
    elif "goal" not in options:
        notes += (f"The goal comes from --goal {reader.goal}.",)
    entry = Entry(
        source,
        puzzle,
        title or board_title(puzzle),
        notes,
        tuple(assumptions),
        expect=None if draft.length is None else Expectation.of_board(draft.length),
        origin=place.origin,
        choices=draft.choices,
        label="" if "name" in options else draft.label,
    )
    return reader.finished(options, entry)
