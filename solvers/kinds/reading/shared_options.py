"""The options of --with, and which problems each of them applies to."""

from solvers.formats import options as option
from solvers.formats.entries import SURVEY_CHECKS
from solvers.formats.expectations import Expectation
from solvers.formats.marking import Marking
from solvers.formats.options import Options
from solvers.kinds.hints import Hints
from solvers.kinds.reading.list_lines import reading_of, readings
from solvers.runtime.errors import InputError, quoted
from solvers.search.rules import BY_DIRECTION, BY_EDGE, GRAPH_ORDERS, PRESETS, SearchRules


def parse_shared(text: str, given_as: str = "--with") -> Options:
    try:
        # No comments here, so that a colour or a wall needs no quotes.
        subject, options = option.split_options(text, has_comments=False)
        if subject:
            raise InputError(f"it takes only options such as wall=0, not {quoted(subject)}.")
        if options:
            _check(options)
    except InputError as error:
        raise InputError(f"{given_as}: {error}") from None
    return options


def _check(options: Options) -> None:
    known = (name for reading in readings() for names in reading.forms.values() for name in names)
    option.allow_only(options, dict.fromkeys(known), "it")
    Hints.of(options)
    Expectation.typed(options.get("expect", "solvable"))
    survey_checks(options)
    Marking.of(options)
    for reading in readings():
        reading.check(options)
    SearchRules.of(options, BY_EDGE if options.get("order", "").lower() in GRAPH_ORDERS else BY_DIRECTION)


def survey_checks(options: Options) -> tuple[str, ...]:
    return tuple(name for name, value in SURVEY_CHECKS.items() if option.choice(options, name, (value,)))


def has_checks(options: Options) -> bool:
    return bool(options.keys() & {"expect", *SURVEY_CHECKS})


def is_reserved(name: str, value: str) -> bool:
    return any(reading.reserves(name, value) for reading in readings())


def applying_to(form: str, shared: Options, own: Options) -> Options:
    """The shared options that mean something for a line of this form. Its own options win."""
    if not shared:
        return {}
    reading, settled = reading_of(form), own.keys() | PRESETS.get(own.get("rules", "").lower(), {}).keys()
    offered = (name for name in shared if name in reading.forms[form] and name not in settled)
    return {name: shared[name] for name in offered if reading.takes(name, shared | own, form)}
