"""Adds to an error the options that mend it. Each is tried on the file first."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from solvers.formats.entries import Entry, Item, Rejection
from solvers.formats.options import Options, split_options
from solvers.formats.refusals import LacksEnds
from solvers.runtime.errors import Mend

_WHERE_OPTIONS_GO = """Options go in --with "…", or after the file's name in a list."""


def advised(
    items: Iterable[Item], read_with: Callable[[Options], Iterable[Item]], is_checked: bool, named_at: str
) -> Iterator[Item]:
    """`items` are those of one file, and `read_with` reads it again with more options."""

    @functools.cache
    def trial(options: str) -> dict[tuple[str, str], bool]:
        return {_place_of(item): _is_read(item) for item in read_with(split_options(options, has_comments=False)[1])}

    def helps(mend: Mend, rejection: Rejection) -> bool:
        if mend.may_hide and is_checked:
            return False
        outcomes = trial(mend.options)
        return outcomes.get(_place_of(rejection), bool(outcomes) and all(outcomes.values()))

    for item in items:
        if isinstance(item, Entry) or item.cause is None:
            yield item
            continue
        sentences = [f"If {mend.condition}, add {mend.options}." for mend in item.cause.mends if helps(mend, item)]
        if sentences or item.cause.names_an_option:
            sentences.append(_WHERE_OPTIONS_GO)
        if named_at:
            sentences.append(f"(named at {named_at})")
        yield replace(item, message=" ".join([item.message, *sentences]), cause=None)


def _place_of(item: Item) -> tuple[str, str]:
    return item.source, item.origin.part


def _is_read(item: Item) -> bool:
    """Whole, and with no guess. Only the user can say where the ends are."""
    return not item.doubts if isinstance(item, Entry) else isinstance(item.cause, LacksEnds)
