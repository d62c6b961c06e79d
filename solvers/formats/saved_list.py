"""Writes problems in full, as a list that gives them again whatever options and seeds first made them."""

from collections.abc import Iterable

from solvers.formats.entries import Entry
from solvers.formats.graph_text import graph_as_text
from solvers.formats.maze_text import maze_as_text
from solvers.formats.options import in_quotes
from solvers.graph.model import Graph
from solvers.maze.model import Maze
from solvers.puzzle.model import Puzzle


def saved_list(entries: Iterable[Entry], stem: str, comment: str) -> dict[str, str]:
    """STEM.txt, and a file in STEM/ for each maze and graph."""
    lines, files = [f"# {comment}"], dict[str, str]()
    for entry in entries:
        problem, file = entry.problem, f"{stem}/{len(lines)}.txt"
        if isinstance(problem, Puzzle):
            words, name = [f"{problem.write(problem.start)} -> {problem.write(problem.goal)}"], entry.heading
        elif isinstance(problem, Maze):
            files[file], options = maze_as_text(problem)
            words, name = ["maze", file, options], problem.name
        else:
            assert isinstance(problem, Graph)
            files[file] = graph_as_text(problem)
            words, name = ["graph", file], problem.name
        named = {"name": entry.heading if entry.owner else name, "owner": entry.owner}
        words += [problem.search_rules.name, *(f"{key}={in_quotes(text)}" for key, text in named.items() if text)]
        lines.append(" ".join(filter(None, words)))
    return files | {f"{stem}.txt": "\n".join([*lines, ""])}
