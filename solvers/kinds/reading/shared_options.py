"""The options of --with, and which problems each of them applies to."""

from solvers.formats import options as option
from solvers.formats.entries import SURVEY_CHECKS
from solvers.formats.expectations import Expectation
from solvers.formats.marking import Marking
from solvers.formats.options import Options
from solvers.kinds.hints import Hints
from solvers.kinds.level.reading.levels import visits_all
from solvers.kinds.puzzle.reading.goals import is_board_goal
from solvers.kinds.reading.list_lines import ALLOWED
from solvers.runtime.errors import InputError, quoted
from solvers.search.rules import GRAPH_ORDERS, PRESETS, SearchRules


def parse_shared(text: str, given_as: str = "--with") -> Options:
    try:
        # No comments here, so that a colour or a wall needs no quotes.
        subject, options = option.split_options(text, has_comments=False)
        if subject:
            raise InputError(f"it takes only options such as wall=0, not {quoted(subject)}.")
        option.allow_only(options, dict.fromkeys(name for names in ALLOWED.values() for name in names), "it")
        Hints.of(options)
        Expectation.typed(options.get("expect", "solvable"))
        survey_checks(options)
        Marking.of(options)
        visits_all(options)
        SearchRules.of(options, "graph" if options.get("order", "").lower() in GRAPH_ORDERS else "maze")
    except InputError as error:
        raise InputError(f"{given_as}: {error}") from None
    return options


def survey_checks(options: Options) -> tuple[str, ...]:
    return tuple(name for name, value in SURVEY_CHECKS.items() if option.choice(options, name, (value,)))


def has_checks(options: Options) -> bool:
    return bool(options.keys() & {"expect", *SURVEY_CHECKS})


def applying_to(form: str, shared: Options, own: Options) -> Options:
    """The shared options that mean something for a line of this form. Its own options win."""
    settled = own.keys() | PRESETS.get(own.get("rules", "").lower(), {}).keys()
    return {name: value for name, value in shared.items() if name not in settled and _applies(name, form, shared | own)}


def _applies(name: str, form: str, options: Options) -> bool:
    value, is_maze, is_graph = options[name], form.startswith("maze"), "graph" in form
    generator = options.get("generator", "dfs").lower()
    if name == "goal" and not is_graph and is_board_goal(value) == is_maze:
        return False
    if name in ("start", "goal") and form == "maze random":
        return option.is_place(value)
    conditions = {
        "moves": value in ("4", "8") if is_maze else "cost" not in options,
        "count": "names" not in options,
        "order": (value.lower() in GRAPH_ORDERS) == (is_graph or form == "problem"),
        "corners": options.get("moves") != "4",
        "loops": generator not in ("scatter", "terrain"),
        "density": generator == "scatter",
    }
    return name in ALLOWED[form] and conditions.get(name, True)
