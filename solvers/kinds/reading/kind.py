"""What a kind of problem says about its own reading: its keyword, its options, and how they become entries."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from solvers.formats import options as option
from solvers.formats.entries import Item
from solvers.formats.marking import MARKING_OPTIONS
from solvers.formats.options import Options
from solvers.formats.text import Line
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.source import Format
from solvers.runtime.errors import InputError, quoted
from solvers.search.problem import Problem
from solvers.search.rules import GRAPH_ORDERS, RULE_OPTIONS

if TYPE_CHECKING:
    from solvers.kinds.reading.difficulty import Supply
    from solvers.kinds.reading.random_lines import RandomLine
    from solvers.kinds.reading.reader import Reader

USUAL_OPTIONS = ("name", "expect", "algorithms", "goal", *RULE_OPTIONS, *MARKING_OPTIONS)
RANDOM_OPTIONS = ("size", "seed", "count", "cost", "expanded", "dead-ends", "names")

Handler = Callable[["Reader", Any, Format, Place], Iterator[Item]]  # from what a format has read


@dataclass(frozen=True, eq=False)
class ProblemList:
    lines: list[Line]
    notes: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class ListLine:
    form: str  # a key of its kind's `forms`
    subject: str  # such as the boards, or the path
    options: Options


class KindReading:
    """table.py names each subclass. The reader itself follows the forms `KEYWORD FILE` and `KEYWORD random`."""

    keyword: ClassVar[str] = ""
    forms: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # the options that each form of its lines takes
    contents: ClassVar[Mapping[type, Handler]] = {}
    has_directions: ClassVar[bool] = False  # so order= lists those

    def after_the_keyword(self, text: str) -> str | None:
        """None if the line is not of this kind."""
        found = re.match(rf"""[\s"]*{self.keyword}(?![^\s",;])""", text, re.IGNORECASE) if self.keyword else None
        return text[found.end() :] if found else None

    def parse(self, text: str, folder: Path) -> ListLine | None:
        """None if the line is not of this kind."""
        rest = self.after_the_keyword(out_of_its_cell(text))
        if rest is None:
            return None
        subject, options = option.split_options(rest)
        form = self.form_of(subject, folder)
        option.allow_only(options, self.forms[form], form)
        return ListLine(form, option.unquoted(subject) if form.endswith("FILE") else subject, options)

    def form_of(self, subject: str, folder: Path) -> str:
        if not subject:
            raise InputError(f"the line names no {self.keyword}. Give a file, or random.")
        if not re.match(r"random(\s|$)", subject, re.IGNORECASE) or is_a_file(folder, subject):
            return f"{self.keyword} FILE"
        if rest := subject[len("random") :].strip():
            raise InputError(f"random takes only options, not {quoted(rest)}. Write them like size=4x4.")
        return f"{self.keyword} random"

    def of_a_line(self, reader: "Reader", line: ListLine, place: Place, within: ProblemList) -> Iterator[Item]:
        """For any other form. The place has the line's options, and its `named_at` is the line."""
        raise NotImplementedError

    def random(self, line: "RandomLine") -> "Supply":
        raise NotImplementedError

    def unasked(self, reader: "Reader") -> Iterator[Item]:
        """What it adds to a batch once all input is read."""
        return iter(())

    def claims_files(self, reader: "Reader", texts: Iterable[str]) -> bool:
        """Whether it reads the command's files by itself, in place of the formats. It is shown their texts."""
        return False

    def of_a_claimed_file(self, reader: "Reader", text: str, place: Place) -> Iterator[Item] | None:
        """None if it leaves this one to the formats."""
        raise NotImplementedError

    def refined(self, problem: Problem, options: Options) -> Problem:
        """A kind that is built on another takes over that one's problems, where the options ask for it."""
        return problem

    # The options of --with.

    def check(self, options: Options) -> None:
        """Refuse the values that no line could use."""

    def check_the_goal(self, goal: str) -> None:
        """That of --goal."""

    def reserves(self, name: str, value: str) -> bool:
        """Whether the value shows that the option is meant for this kind."""
        return False

    def takes(self, name: str, options: Options, form: str) -> bool:
        """Whether one of the form's options, with this value and beside these others, is meant for the line."""
        if name == "order":
            return (options[name].lower() in GRAPH_ORDERS) != self.has_directions
        return name != "count" or "names" not in options


def out_of_its_cell(text: str) -> str:
    """A spreadsheet may have put the line in quotes, and empty cells after it."""
    text = text.strip(" \t,;")
    return text[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', text) else text


def is_a_file(folder: Path, subject: str) -> bool:
    return len(subject) < 60 and "." in subject and (folder / subject).is_file()
