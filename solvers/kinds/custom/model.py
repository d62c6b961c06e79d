"""A user's problem: where its object comes from, and what is known of it without running their code."""

import ast
import functools
import inspect
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

import psutil

from solvers.kinds.custom.grid import Grid
from solvers.kinds.custom.rows import as_array
from solvers.kinds.custom.snapshots import value_of, with_snapshots
from solvers.kinds.custom.spellings import calls_of, is_a_problem
from solvers.kinds.plain.calls import Calls, drawing_by, in_order
from solvers.kinds.plain.faults import HASHABLE, failed_at, is_hashable, told, users_code
from solvers.runtime.cache import fingerprint, slug_of
from solvers.runtime.errors import InputError
from solvers.runtime.user_code import UserCode, loaded
from solvers.search.problem import UNCITED, Citation, Identity, Problem
from solvers.search.records import Drawing, State
from solvers.search.result import Run
from solvers.search.rules import USUAL, SearchRules
from solvers.search.wording import action_names, one_line, plain_text

_LONGEST_DESCRIPTION, _LONGEST_DRAWN_TEXT = 1500, 30_000
_ROOM_FOR_OBJECTS = 500_000_000  # bytes, with our own
_PLAIN = int | float | str | tuple | list | dict | frozenset


class Recipe(NamedTuple):
    """How to make the object from a file. Only a host process follows one."""

    code: UserCode
    name: str
    arguments: tuple[tuple[str, str], ...] = ()  # each as a Python literal
    place: int | None = None  # where that gives a list
    grid: Grid | None = None  # the argument of that name


@dataclass(frozen=True, eq=False)
class Live:
    """An object that came from Python. It may have changed since the last call, so it equals no other."""

    thing: object
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


class About(NamedTuple):
    """What the pages and the plan need."""

    start: str
    drawing: Drawing | None
    heuristics: tuple[str, ...]
    description: str


_made: dict[tuple[Recipe, str], Any] = {}


def made_by(recipe: Recipe) -> Any:
    """An object is kept from the reading to the search, as it may have built tables, while there is room."""
    key = recipe, recipe.grid.title if recipe.grid else ""
    if key not in _made:
        if _made and psutil.Process().memory_info().rss > _ROOM_FOR_OBJECTS:
            _made.clear()
        _made[key] = _make(recipe)
    return _made[key]


def _named_by(recipe: Recipe) -> Any:
    thing = getattr(loaded(recipe.code), recipe.name, None)
    if thing is None:
        raise InputError(f"{recipe.code.main.file} has no {recipe.name}.")
    return thing


def first_parameter_of(recipe: Recipe) -> str:
    """For a host. Nothing, unless it is a class or a function."""
    thing = _named_by(recipe)
    return next(iter(inspect.signature(thing).parameters), "") if callable(thing) and not is_a_problem(thing) else ""


def _make(recipe: Recipe) -> Any:
    thing = _named_by(recipe)
    if callable(thing) and not is_a_problem(thing):
        arguments = {name: ast.literal_eval(value) for name, value in recipe.arguments}
        arguments |= {"grid": recipe.grid} if recipe.grid else {}
        try:
            inspect.signature(thing).bind(**arguments)
        except TypeError as error:
            raise InputError(
                f"{recipe.name}{inspect.signature(thing)} cannot be called: {error}. "
                f"Give its values on a line, as in: problem {recipe.name} NAME=VALUE. "
                "To give it files, call its first parameter grid or text."
            ) from None
        with users_code(lambda: f"{recipe.name} could not be made"):
            thing = thing(**arguments)
            return list(thing) if inspect.isgenerator(thing) else thing
    if recipe.arguments:
        raise InputError(f"{recipe.name} is made already, so it takes no {recipe.arguments[0][0]}=. Leave that out.")
    return thing


@dataclass(frozen=True, repr=False)
class Custom(Problem):
    source: Recipe | Live
    name: str
    known: About | None = field(default=None, compare=False)  # of a recipe's object, from a host
    moved_start: tuple[State, ...] = ()  # empty, or the state that stands in for the object's own start
    search_rules: SearchRules = USUAL
    citation: Citation = field(default=UNCITED, compare=False)

    kind: ClassVar[str] = "custom"

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__ if name in vars(self)}

    # These run the user's code.

    @functools.cached_property
    def calls(self) -> Calls:
        source = self.source
        thing: Any = source.thing if isinstance(source, Live) else made_by(source._replace(place=None))
        with users_code(lambda: f"{self.name} could not be made"):
            calls = calls_of(thing if isinstance(source, Live) or source.place is None else thing[source.place])
            # A student's later states may hold a list where the start has none. Others need not pay for that.
            if not is_hashable(calls.start) or (self.code and self.code.own and calls.as_theirs is not as_array):
                calls = with_snapshots(calls)
        if not is_hashable(calls.start):
            raise InputError(f"the start, {told(calls.start)}, is a {type(calls.start).__name__}. {HASHABLE}")
        return calls._replace(successors=in_order(calls.successors, self.search_rules.order, self.as_json))

    @property
    def start(self) -> State:
        return self.moved_start[0] if self.moved_start else self.calls.start

    def is_goal(self, state: State) -> bool:
        with users_code(lambda: f"The goal test failed on {told(state)}"):
            return bool(self.calls.is_goal(state))

    def successors(self, state: State) -> Iterator[tuple[str, State, float]]:
        if self.is_goal(state):  # a search ends here, so the user's code need not know what follows
            return iter(())
        with users_code(lambda: failed_at(state)):
            found = list(self.calls.successors(state))
            names = action_names(action for action, _, _ in found)
            return iter([(name, after, float(cost)) for name, (_, after, cost) in zip(names, found)])

    @property
    def is_of_rows(self) -> bool:
        return self.calls.as_theirs is as_array

    def as_json(self, state: State) -> str:
        return self.labels([state])[0]

    def labels(self, states: Sequence[State]) -> list[str]:
        label, labels = getattr(self.calls.thing, "label", None), list[str]()
        with users_code(lambda: f"The label of {told(states[len(labels)])} could not be made"):
            for state in states:
                labels.append(
                    one_line(str(label(self.calls.as_theirs(state))) if callable(label) else plain_text(state))
                )
        return labels

    def drawing(self, state: State) -> Drawing | None:
        with users_code(lambda: f"The state {told(state)} could not be drawn"):
            return drawing_by(self.calls.thing, self.calls.as_theirs(state))

    def for_python(self, state: State) -> State:
        return value_of(state)

    def for_python_actions(self, run: Run) -> list[Any]:
        """The user's own objects."""
        actions = []
        for state, name in zip(self.states_after(run.actions), run.actions):
            theirs = [action for action, _, _ in self.calls.successors(state)]
            actions.append(theirs[action_names(theirs).index(name)])
        return actions

    @functools.cached_property
    def about(self) -> About:
        if self.known:
            return self.known
        thing = self.calls.thing
        description = "" if type(thing).__module__ == "types" else inspect.cleandoc(type(thing).__doc__ or "")
        start = self.as_json(self.start), self.drawing(self.start)
        return About(
            *start, tuple(self.calls.heuristics), description.partition(">>>")[0].strip()[:_LONGEST_DESCRIPTION]
        )

    # These do not, once `about` is known.

    @property
    def code(self) -> UserCode | None:
        return self.source.code if isinstance(self.source, Recipe) else None

    @property
    def version(self) -> str:
        return self.source.code.key if isinstance(self.source, Recipe) else self.source.key

    @functools.cached_property
    def identity(self) -> Identity:
        source = self.source
        if isinstance(source, Recipe):
            grid = (source.grid.digest,) if source.grid else ()
            call, code = fingerprint(ascii((source.name, source.arguments, source.place)), *grid), source.code.digest
        else:
            values = getattr(source.thing, "__dict__", {}).items()
            plain = [(name, value) for name, value in values if isinstance(value, _PLAIN) and name[:1] != "_"]
            call, code = fingerprint(ascii(plain)), type(source.thing).__name__
        content = fingerprint(code, call, ascii(self.about.start))[:12]
        return Identity(content, self.shared_layout.digest if self.shared_layout else content, self.about.start, call)

    @functools.cached_property
    def shared_layout(self) -> Grid | None:
        """The level that it was made from. A text counts as a grid of its letters, unless it gave several problems."""
        if not isinstance(self.source, Recipe) or self.source.grid:
            return getattr(self.source, "grid", None)
        literal = dict(self.source.arguments).get("text", "")
        text = ast.literal_eval(literal) if 0 < len(literal) <= _LONGEST_DRAWN_TEXT else None
        if not isinstance(text, str) or "\n" not in text or self.source.place is not None:
            return None
        return Grid.of_symbols(self.name, [list(line.rstrip()) for line in text.splitlines()])

    @property
    def directory(self) -> str:
        return f"{slug_of(self.name, 'problem')}-{self.identity.content}{self.search_rules.suffix}"

    @property
    def group(self) -> str:
        return self.source.name if isinstance(self.source, Recipe) else type(self.source.thing).__name__

    @property
    def ends(self) -> tuple[str, tuple]:
        return self.about.start, ()

    @property
    def summary(self) -> str:
        return f"{self.name}, from {self.about.start}"

    @property
    def description(self) -> str:
        return self.about.description

    @property
    def heuristics(self) -> tuple[str, ...]:
        return self.known.heuristics if self.known else tuple(self.calls.heuristics)

    def starting_at(self, state: State) -> Self:
        return replace(self, moved_start=(state,))


@dataclass(frozen=True, repr=False)
class OfEachStudent(Custom):
    """Stands for a line whose problem each student's own code makes. It is marked, and never searched itself."""

    @property
    def file(self) -> str:
        assert self.code
        return self.code.main.file

    def made_by(self, code: UserCode) -> Custom:
        assert isinstance(self.source, Recipe)
        return Custom(self.source._replace(code=code), self.name, search_rules=self.search_rules)


def described(recipe: Recipe) -> list[tuple[int | None, About]]:
    """For a host: each problem that the recipe gives, with its place if they come as a list."""
    thing = made_by(recipe)
    places = range(len(thing)) if isinstance(thing, list | tuple) and not is_a_problem(thing) else [None]
    return [(place, Custom(recipe._replace(place=place), recipe.name).about) for place in places]
