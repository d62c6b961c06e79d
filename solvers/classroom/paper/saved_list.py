"""Writes problems in full, as a list that gives them again whatever options and seeds first made them."""

from collections.abc import Iterable

from solvers.formats.entries import Entry
from solvers.formats.options import in_quotes
from solvers.kinds.table import checker_of


def saved_list(entries: Iterable[Entry], stem: str, comment: str) -> dict[str, str]:
    """STEM.txt, and a file in STEM/ for each maze and graph."""
    lines, files = [f"# {comment}"], dict[str, str]()
    for entry in entries:
        problem, file = entry.searched, f"{stem}/{len(lines)}.txt"
        assert problem
        line, case = checker_of(problem).as_a_line(file)
        if case:
            files[file] = case.text
        rules = problem.search_rules
        name, words = getattr(problem, "name", entry.heading), [line]
        named = {"name": entry.heading if entry.owner else name, "owner": entry.owner}
        words += [
            rules.name,
            *(
                f"{name}={rules.value(name)}"
                for name in entry.marking.stated
                if not rules.preset and name not in rules.changed
            ),
            *entry.marking.as_options,
            *(f"{key}={in_quotes(text)}" for key, text in named.items() if text),
        ]
        lines.append(" ".join(filter(None, words)))
    return files | {f"{stem}.txt": "\n".join([*lines, ""])}
