"""A user's problem before the referee."""

import ast
import re
import textwrap

from solvers.judge.checker import Case, Checker
from solvers.kinds.custom.model import Custom, Recipe
from solvers.search.records import State

_MOST_LETTERS_OF_ACTIONS = 200
_SEPARATOR = re.compile(r"(?:[\s,;'\"]|-+>|→)*")


class CustomChecker(Checker[Custom]):
    kept_states = 6

    def question(self) -> str:
        """The name and the start; then each argument as a Python literal."""
        source = self.problem.source
        arguments = source.arguments if isinstance(source, Recipe) else ()
        if isinstance(source, Recipe) and (grid := source.grid):
            names = [[sorted(grid[row, column]) for column in range(grid.columns)] for row in range(grid.rows)]
            arguments += (("grid", repr(names)),)
        return "\n".join([f"custom {self.problem.group}", self.problem.about.start, *map("=".join, arguments), ""])

    def read(self, answer: str) -> list[str]:
        """A name may hold spaces and commas, so each is found among the actions of the state that was reached."""
        text, actions, state, place = re.sub(r"^\[(.*)]$", r"\1", answer.strip()), list[str](), self.problem.start, 0
        while text.strip("- ") and (place := _SEPARATOR.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            ways = [
                (found.end(), name, after)
                for name, after, _ in self.problem.successors(state)
                if (found := _pattern(name).match(text, place))
            ]
            if not ways:
                return [*actions, re.split(r"[,;→]|->", text[place:])[0].strip(" '\"")[:80]]  # the first illegal one
            place, name, state = max(ways, key=lambda way: (way[0], text.startswith(way[1], place)))
            actions.append(name)
        return actions

    def obstacle(self, state: State, action: str) -> str:
        if self.problem.is_goal(state):
            return "comes after the goal, where the path must end"
        allowed = [name for name, _, _ in self.problem.successors(state)]
        listed = textwrap.shorten(", ".join(allowed), _MOST_LETTERS_OF_ACTIONS, placeholder=" …")
        return f"is not allowed. The actions there are {listed}" if allowed else "is not allowed, as nothing is"

    def case(self) -> None:
        """No file holds it, so no smaller case can be handed on."""

    def as_a_line(self, file: str) -> tuple[str, Case | None]:
        source = self.problem.source
        assert isinstance(source, Recipe)
        if source.grid:
            is_of_text = all(len(name) == 1 for name in source.grid.names)
            text = "".join("".join(row) + "\n" for row in source.grid.symbols)
            return f"problem {source.name} file={file}", Case(text) if is_of_text else None
        values = {name: ast.literal_eval(value) for name, value in source.arguments}
        has_a_file = isinstance(values.get("text"), str) and "\n" in values["text"]
        words = [
            f"file={file}" if has_a_file and name == "text" else f"{name}={value}" for name, value in source.arguments
        ]
        name = source.name if source.place is None else f"{source.name}[{source.place}]"
        return " ".join(["problem", name, *words]), Case(values["text"]) if has_a_file else None


def _pattern(name: str) -> re.Pattern[str]:
    """In either letter case and with any spacing, up to the end of a word, unless it is a single letter."""
    spaced = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", name)))
    return re.compile(spaced + (r"(?!\w)" if name[1:] and name[-1].isalnum() else ""), re.IGNORECASE)
