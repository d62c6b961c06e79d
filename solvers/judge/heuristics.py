"""The heuristics that the command line names. None of their code runs here."""

import ast
import functools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from solvers.runtime.errors import InputError
from solvers.runtime.user_code import UserCode
from solvers.search.catalogue import HEURISTICS
from solvers.search.user_heuristic import UserHeuristic

_BUILT_IN = {heuristic.name for heuristic in HEURISTICS}


class Found(NamedTuple):
    """A file of code."""

    path: str
    who: str = ""  # the student whose it is
    own: tuple[str, ...] = ()  # that student's files and folders
    lack: str = ""  # why there is none


class _Named(NamedTuple):
    kind: str
    function: str
    file: str
    matched: str  # the student
    own: tuple[str, ...]


Finder = Callable[[str], Iterable[Found]]


def read_heuristics(
    options: Mapping[str, Sequence[str]], are_judged: bool, are_required: bool, files_of: Finder
) -> tuple[UserHeuristic, ...]:
    """Several of one kind are submissions in any case."""
    named: list[_Named] = []
    for kind, its_options in options.items():
        for option in its_options:
            named += _expanded(kind, option, files_of)
    named = list(dict.fromkeys(named))
    count_of_kind = Counter(one.kind for one in named)
    read = functools.cache(read_code)  # once, so that a file has one key
    heuristics = []
    for one in named:
        who = _who(one, named)
        name = _name_in_algorithms(who, one.function)
        code = read(one.file, one.own)
        is_one_of_many = bool(one.matched) or count_of_kind[one.kind] > 1
        if not is_one_of_many:
            check_that_it_loads(code, one.function, "function")
        is_a_submission = are_judged or is_one_of_many
        heuristic = UserHeuristic(one.kind, name, code, one.function, who if is_a_submission else "")
        heuristics.append(replace(heuristic, is_required=are_required))
    _refuse_equal_names(named, heuristics)
    return tuple(heuristics)


def _who(one: _Named, named: list[_Named]) -> str:
    """Its student, or else its function's name. Functions with the same name are told apart by their paths."""
    if one.matched:
        return one.matched
    files = [other.file for other in named if other.kind == one.kind and other.function == one.function]
    if len(files) > 1:
        return _distinction(one.file, files)
    return one.function


def _name_in_algorithms(who: str, function: str) -> str:
    name = re.sub(r"[][@,/*]", "_", who)  # these have a meaning in an algorithm's name
    if name.lower() not in _BUILT_IN:
        return name
    if who == function:
        raise InputError(f"{name} is the name of a built-in heuristic. Give your function another.")
    return f"own-{name}"


def _refuse_equal_names(named: list[_Named], heuristics: list[UserHeuristic]) -> None:
    counts = Counter((heuristic.kind, heuristic.name.lower()) for heuristic in heuristics)
    for (_, name), count in counts.items():
        if count > 1:
            files = [one.file for one, heuristic in zip(named, heuristics) if heuristic.name.lower() == name]
            raise InputError(f"the heuristics of {' and '.join(files)} would both be named {name}. Rename one.")


def _expanded(kind: str, option: str, files_of: Finder) -> Iterator[_Named]:
    file, _, function = option.rpartition(":")
    if not file or not function.isidentifier():
        raise InputError(f"{option} is not FILE.py:FUNCTION. Write it like mine.py:my_h.")
    for found in files_of(file):
        yield _Named(kind, function, found.path, found.who, found.own)


def _distinction(file: str, namesakes: list[str]) -> str:
    """The parts of its path that not all of them have."""
    own, *others = (PurePath(path).with_suffix("").parts for path in (file, *namesakes))
    return "-".join(part for part in own if not all(part in other for other in others)) or own[-1]


def read_code(file: str, own: tuple[str, ...] = ()) -> UserCode:
    try:
        return UserCode.read(file, own)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}. Check the path.") from None


def check_that_it_loads(code: UserCode, name: str, what: str) -> None:
    """As far as its text tells. A batch for one heuristic or problem is not worth running if that cannot load."""
    file, source = code.main.file, code.main.source
    try:
        ast.parse(source, file)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{file} does not load: {error}.") from None
    if not re.search(rf"\b{name}\b|import\s+\*", source):
        raise InputError(f"{Path(file)} has no {what} {name}.")
