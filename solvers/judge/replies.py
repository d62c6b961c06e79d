"""What a submission gave for one problem, and how that is found in a program's output."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from solvers.formats.marking import PLAIN, Marking
from solvers.runtime.errors import Fault

UNSOLVABLE = re.compile(
    r"\W*((\w+ ){1,3}is )?(unsolvable|not solvable|impossible|unreachable|no (solution|path)( found| exists)?)\W*",
    re.IGNORECASE,
)
_KEY_AND_VALUE = re.compile(r"[^\W\d][\w .()-]{0,40}=(?!>)")
_COUNT = re.compile(
    r"(?:\b(?:nodes|states)[ _]|(?<![\w.-]))(expanded|explored|generated)\s*[=:]\s*"
    r"(\d{1,3}(?:[,_]\d{3}){1,5}|\d{1,18}(?:\.\d*)?(?:e\+?\d\d?)?)(?![\w.])",
    re.ASCII | re.IGNORECASE,
)
_EXPANSION = re.compile(r"^[ \t]*expand[ \t]*=(.*)", re.MULTILINE | re.IGNORECASE)
_WORDLESS = re.compile(r"[\W\d_]*")
_LARGEST_COUNT, _SHOWN_OF_THE_OUTPUT = 2**62, 400


@dataclass(frozen=True)
class Reply:
    who: str
    by: Literal["program", "answer"]
    answer: str | None = None
    run_name: str = ""  # where `who` would not tell it from another reply
    counts: dict[str, int] = field(default_factory=dict)
    seconds: float | None = None
    fault: Fault | None = None  # of a program that did not end well
    ending: str = ""
    errors: str = ""
    output: str = ""  # its end
    has_more_lines: bool = False  # that might have been meant as the answer
    marking: Marking = PLAIN
    order: Sequence[str | int] | str | None = None  # the states that it expanded, or a sheet's text of them
    cost: str | None = None  # as a sheet states it, or a function that returns no path
    actions: Sequence[str] | None = None  # that a function returned. `answer` is then only for show
    has_estimated: bool = False  # a function has called the heuristic that it was given


def with_output(reply: Reply, output: str, answer_text: str, label: str) -> Reply:
    """`answer_text` is the output, or the file that holds the answer. With a label, the answer follows that."""
    both = output if answer_text is output else f"{output}\n{answer_text}"
    told = {name.lower(): round(Decimal(re.sub("[,_]", "", number))) for name, number in _COUNT.findall(both)}
    counts = {name.replace("explored", "expanded"): count for name, count in told.items() if count < _LARGEST_COUNT}
    if order := expansions_in(both):
        counts["expanded"] = max(counts.get("expanded", 0), len(order))
    answer, has_more_lines = (_after(label, answer_text), False) if label else _at_the_end(answer_text)
    shown = (answer_text or output)[-_SHOWN_OF_THE_OUTPUT:]
    return replace(
        reply, answer=answer, counts=counts, order=order or None, output=shown, has_more_lines=has_more_lines
    )


def expansions_in(output: str) -> list[str]:
    return [state.strip() for state in _EXPANSION.findall(output)]


def _after(label: str, text: str) -> str | None:
    """On its line; or, if nothing follows it there, the lines of cells or boards below."""
    _, is_there, rest = text.rpartition(label)
    if not is_there:
        last = text.strip().rpartition("\n")[2]
        return last if UNSOLVABLE.fullmatch(last) else None
    first, *below = rest.splitlines() or [""]
    if answer := first.lstrip(" \t:=").strip():
        return answer
    return "\n".join(itertools.takewhile(_WORDLESS.fullmatch, below)).strip() or next(iter(below), "").strip()


def _at_the_end(text: str) -> tuple[str | None, bool]:
    """The last line that is no key=value; or all the last lines, where they hold only cells or boards."""
    lines = (_COUNT.sub("", line).strip() for line in reversed(text.splitlines()))
    answers = (line for line in lines if line and not _KEY_AND_VALUE.match(line))
    last = next(answers, None)
    if last and _WORDLESS.fullmatch(last) and re.search(r"\d\D+\d|\d{4}", last):
        above = list(
            itertools.takewhile(lambda line: _WORDLESS.fullmatch(line) and re.search(r"\d\D+\d|\d{4}", line), answers)
        )
        return "\n".join([*above[::-1], last]), False
    return last, bool(next(answers, None))
