"""One line of a problem list, taken apart."""

import re
from dataclasses import dataclass
from pathlib import Path

from solvers.formats import options as option
from solvers.formats.marking import MARKING_OPTIONS
from solvers.formats.options import Options
from solvers.kinds.custom.reading import OUR_OPTIONS
from solvers.kinds.graph.reading import arrows
from solvers.kinds.hints import GRID_OPTIONS
from solvers.kinds.hunt.line import HUNT_OPTIONS
from solvers.kinds.puzzle.model import USUAL_GOALS
from solvers.kinds.puzzle.reading.boards import holds_a_board, with_blank_written, without_comment
from solvers.kinds.reading.random_lines import DIFFICULTY_OPTIONS
from solvers.kinds.recognition.lists import KEYWORD, misspelt_keyword
from solvers.runtime.errors import InputError, quoted
from solvers.search.rules import RULE_OPTIONS

_SHARED = ("name", "expect", "algorithms", "goal", *RULE_OPTIONS, *MARKING_OPTIONS)
_MAZE_RULES = (*_SHARED, "start", "moves", "corners", "visit", "reach", "softlocks")
_GRAPH_RULES = (*_SHARED, "start", "visit", "softlocks")
_RANDOM = ("size", "seed", "count", *DIFFICULTY_OPTIONS)
ALLOWED = {
    "a board": (*_SHARED, "owner", "size"),
    "puzzle FILE": (*_SHARED, "owner", "format", "cells", "size", "layer"),
    "puzzle random": (*_SHARED, *_RANDOM, "moves"),
    "maze FILE": (*_MAZE_RULES, "owner", "solution", "format", *GRID_OPTIONS),
    "maze random": (*_MAZE_RULES, *_RANDOM, "generator", "loops", "density"),
    "a graph": (*_GRAPH_RULES, "owner"),
    "graph FILE": (*_GRAPH_RULES, "owner", "format", "edges"),
    "graph random": (*(name for name in _SHARED if name != "goal"), *_RANDOM, "softlocks"),
    "hunt": HUNT_OPTIONS,
    "problem": OUR_OPTIONS,
}
_BOARD_CHARACTERS = re.compile(r"[\d\s,;/_xX*.()\[\]>=→-]*|[0-9a-zA-Z]{16,36}(\s+(->\s+)?[0-9a-zA-Z]{16,36})?")
_NAMED_GOAL = re.compile(rf"(?:->|\s)\s?({'|'.join(USUAL_GOALS)})$", re.IGNORECASE)


@dataclass(frozen=True)
class ListLine:
    kind: str
    form: str  # a key of ALLOWED
    subject: str  # the boards, or the path
    options: Options


def parse_line(text: str, folder: Path) -> ListLine:
    text = with_blank_written(text).strip(" \t,;")
    if re.fullmatch(r'"([^"]|"")*"', text):  # a spreadsheet's cell
        text = text[1:-1].replace('""', '"')
    keyword = KEYWORD.match(text)
    kind = keyword[1].lower() if keyword else "puzzle"
    subject, options = option.split_options(text[keyword.end() :] if keyword else text)
    if kind == "hunt":
        form = "hunt"
        if subject:
            raise InputError(f"a hunt takes only options, not {quoted(subject)}. Write them like games=1000.")
    elif not subject:
        raise InputError(f"the line names no {kind}. Give {'a board, ' if kind == 'puzzle' else ''}a file, or random.")
    elif keyword and re.match(r"random(\s|$)", subject, re.IGNORECASE) and not _is_file(folder, subject):
        form = f"{kind} random"
        if subject[6:]:
            raise InputError(f"random takes only options, not {quoted(subject[6:].strip())}. Write them like size=4x4.")
    elif kind == "graph" and arrows.is_one_line(subject):
        form = "a graph"
    elif kind != "puzzle" or (keyword and (_is_file(folder, subject) or not _is_board(subject))):
        form, subject = f"{kind} FILE", option.unquoted(subject)
    else:
        form, subject = "a board", without_comment(subject)
        if goal := _NAMED_GOAL.search(subject):
            subject, options = subject[: goal.start()].rstrip(" ->"), {"goal": goal[1], **options}
        if meant := misspelt_keyword(text):
            raise InputError(f"a line cannot begin with {quoted(text.split()[0])}. Did you mean {meant}?")
        if re.search(r"^[^\W\d]{4}|\.[a-zA-Z]{3}", subject) and not _is_board(subject):
            raise InputError(
                f"{quoted(subject)} is no board. "
                "A line holds a board, or begins with puzzle, maze, graph, hunt or problem."
            )
    option.allow_only(options, ALLOWED[form], form)
    return ListLine(kind, form, subject, options)


def _is_file(folder: Path, subject: str) -> bool:
    return len(subject) < 60 and "." in subject and (folder / subject).is_file()


def _is_board(subject: str) -> bool:
    return bool(_BOARD_CHARACTERS.fullmatch(subject)) or (
        not re.search(r"\.[a-zA-Z]", subject) and holds_a_board(subject)
    )
