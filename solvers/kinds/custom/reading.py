"""--problem, and the lines of a list that make problems of what it names. Their code runs in a host process."""

import ast
import contextlib
import functools
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from solvers.formats import options as option
from solvers.formats.entries import MOST_PROBLEMS
from solvers.formats.marking import MARKING_OPTIONS
from solvers.formats.options import Options
from solvers.judge.heuristics import check_that_it_loads, read_code
from solvers.judge.host import close_hosts, in_a_host
from solvers.kinds.custom.grid import Grid
from solvers.kinds.custom.model import About, Custom, OfEachStudent, Recipe, described, first_parameter_of
from solvers.runtime.errors import InputError, UserCodeError, quoted
from solvers.runtime.limits import Allowance
from solvers.runtime.user_code import Module, UserCode
from solvers.search.rules import RULE_OPTIONS

OUR_OPTIONS = ("name", "expect", "algorithms", "owner", "softlocks", "empty-lines", *RULE_OPTIONS, *MARKING_OPTIONS)
PROBLEM_LINE = re.compile(r"\s*problem\s+([^\W\d]\w*)(?:\[(\d{1,9})])?(?=\s*$|\s+#|(\s+[^\W\d][\w-]*\s*=))")
_NAMING = re.compile(r'^[ \t"]*problem\s+(\w+)', re.MULTILINE)
_LONGEST_TITLE = 80


class ProblemLine(NamedTuple):
    name: str
    place: int | None  # in a list of problems
    arguments: Options  # as they were typed
    options: Options  # ours

    @classmethod
    def parse(cls, text: str) -> "ProblemLine | None":
        if not (found := PROBLEM_LINE.match(text)):
            return None
        _, given = option.split_options(text[found.end() :], as_typed=True)
        ours = {name: option.unquoted(value) for name, value in given.items() if name in OUR_OPTIONS}
        theirs = {name: value for name, value in given.items() if name not in ours}
        return cls(found[1], int(found[2]) if found[2] else None, theirs, ours)

    def title(self, place: int | None) -> str:
        name = self.name if place is None else f"{self.name}[{place}]"
        title = " ".join([name, *map("=".join, self.arguments.items())])
        return title[: _LONGEST_TITLE - 1] + "…" if title[_LONGEST_TITLE:] else title


class Located(NamedTuple):
    path: str  # empty if only students have the file
    is_of_each_student: bool = False  # it is the course's or the student's, and there are submissions


class Definitions:
    """All that --problem names."""

    def __init__(
        self,
        given: Sequence[str] = (),
        allowance: Allowance | None = None,
        locate: Callable[[str], Located] | None = None,
        run: Callable[[Callable[[], Any]], Any] = lambda call: call(),
    ) -> None:
        """`run` makes a call in the process that will search first, so that its host need build nothing again."""
        self.allowance, self._run = allowance or Allowance(), run
        self.for_files: list[str] = []  # the names of those that are called for each file
        self.first_parameter = functools.cache(self._first_parameter)
        self.recipes: dict[str, Recipe] = {}
        self._used: set[str] = set()
        self._of_each_student: dict[str, Recipe] = {}
        files, read = dict[str, str](), functools.cache(read_code)
        for text in given:
            file, _, name = text.rpartition(":")
            if not file or not name.isidentifier():
                raise InputError(f"--problem {text} is not FILE.py:NAME. Write it like jugs.py:Jugs.")
            file = os.path.normpath(file)
            if files.setdefault(name, file) != file:
                raise InputError(f"two files give a problem named {name}. Rename one.")
            path, is_of_each_student = (locate or Located)(file)
            if is_of_each_student:  # its questions stay the same when the course's adapter is edited
                self._of_each_student[name] = Recipe(UserCode(Module("", file, ""), (), "students", "students"), name)
            if path:
                check_that_it_loads(read(path), name, "class or problem")
            self.recipes[name] = Recipe(read(path), name) if path else self._of_each_student[name]

    def __bool__(self) -> bool:
        return bool(self.recipes)

    @property
    def files(self) -> list[str]:
        return [module.file for recipe in self.recipes.values() for module in recipe.code.modules]

    @property
    def heuristics(self) -> list[str]:
        """The names that their text holds, so that a choice of algorithms can be checked before any code runs."""
        sources = (module.source for recipe in self.recipes.values() for module in recipe.code.modules)
        return sorted({name for source in sources for name in re.findall(r"\bheuristic_(\w+)", source)})

    def unused(self) -> list[tuple[str, ProblemLine]]:
        """For each that no line has named: its file, and the line that it stands for."""
        names = (name for name in self.recipes if name not in self._used)
        return [(self.recipes[name].code.main.file, ProblemLine(name, None, {}, {})) for name in names]

    def named_in(self, text: str) -> set[str]:
        return {found[1] for found in _NAMING.finditer(text)} & self.recipes.keys()

    def choose_those_for_files(self, texts: Iterable[str]) -> bool:
        """Those that no line names, and whose first parameter is `text` or `grid`. Give whether there is one."""
        named = {name for text in texts for name in self.named_in(text)}
        others = (name for name in self.recipes if name not in named and name not in self._of_each_student)
        self.for_files = [name for name in others if self.first_parameter(name) in ("text", "grid")]
        self._used.update(self.for_files)
        return bool(self.for_files)

    def _first_parameter(self, name: str) -> str:
        """Nothing, where its code does not load: making the problem will tell of that."""
        is_at_hand = name in self.recipes and self.recipes[name] is not self._of_each_student.get(name)
        with contextlib.suppress(InputError):
            return self._in_a_host(first_parameter_of, self.recipes[name]) if is_at_hand else ""
        return ""

    def _in_a_host(self, function: Callable[[Recipe], Any], recipe: Recipe) -> Any:
        return self._run(functools.partial(_hosted, self.allowance, function, recipe))

    def problems(self, line: ProblemLine, level: Grid | str | None = None) -> Iterator[Custom]:
        if line.name not in self.recipes:
            known = f" These are loaded: {', '.join(self.recipes)}." if self.recipes else ""
            raise InputError(f"{line.name} is not loaded. Add --problem FILE.py:{line.name} to the command.{known}")
        self._used.add(line.name)
        recipe = self.recipes[line.name]._replace(arguments=_literals(line.arguments, level))
        if isinstance(level, Grid):
            recipe = recipe._replace(grid=level)
        if line.name in self._of_each_student and not line.options.keys() & {"like", "call"}:
            recipe = recipe._replace(code=self._of_each_student[line.name].code, place=line.place)
            yield OfEachStudent(recipe, line.options.get("name", line.title(line.place)), About("", None, (), ""))
            return
        if self.recipes[line.name] is self._of_each_student.get(line.name):
            raise InputError(
                f"only students have {recipe.code.main.file}, and like= or call= needs a problem of your own."
            )
        found = self._in_a_host(described, recipe)
        found = [(place, about) for place, about in found if line.place in (None, place)]
        if not 0 < len(found) <= MOST_PROBLEMS:
            raise InputError(f"{line.title(line.place)} gives {len(found):,} problems. Give 1 to {MOST_PROBLEMS:,}.")
        for place, about in found:
            yield Custom(recipe._replace(place=place), line.options.get("name", line.title(place)), about)

    def close(self) -> None:
        close_hosts()


def _hosted(allowance: Allowance, function: Callable[[Recipe], Any], recipe: Recipe) -> Any:
    try:
        return in_a_host(recipe.code, allowance, recipe.name, function, recipe)
    except UserCodeError as error:
        raise InputError(str(error)) from None


def _literals(arguments: Options, level: Grid | str | None) -> tuple[tuple[str, str], ...]:
    if "file" in arguments and "text" in arguments:
        raise InputError("file= gives the text, and so does text=. Keep one.")
    literals = {name: _literal(value) for name, value in arguments.items() if name != "file"}
    for name in literals:
        if not name.isidentifier():
            raise InputError(f"{quoted(name)} is no option of a problem's line, and no name in Python.")
    if isinstance(level, str):
        literals["text"] = repr(level)
    return tuple(sorted(literals.items()))


def _literal(typed: str) -> str:
    """What is no literal is text."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.literal_eval(typed)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return repr(typed)
    return typed
