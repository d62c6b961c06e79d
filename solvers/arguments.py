"""The command's options and its help. Nothing slow is imported here."""

import argparse
import contextlib
import functools
import math
import sys
import textwrap
from pathlib import Path
from typing import Any

from solvers.kinds.table import kinds_for
from solvers.search.algorithm import Algorithm, split_names
from solvers.search.catalogue import HEURISTICS, SEARCHES
from solvers.search.records import MOST_TRACED

_EXAMPLES = """\
examples:
  python generate.py < input.txt                  solve a list of problems
  python generate.py inputs/mazes --out site      solve every file in a folder
  echo 283164705 123804765 | python generate.py   one puzzle: its start, then its goal

exit status: 0 all well, 1 a failed check or an error, 2 bad input, 130 interrupted
README.md and docs/ explain every option."""


def _catalogue() -> str:
    def line(name: str, kinds: str, description: str) -> str:
        return textwrap.fill(description, 110, initial_indent=f"  {name:<22}{kinds:<19}  ", subsequent_indent=" " * 45)

    searches = [
        line(
            search.name + ("*" if search.informed else ""),
            ", ".join(kinds_for(search)) if search.needs else "all",
            Algorithm(search).description,
        )
        for search in SEARCHES.values()
    ]
    heuristics = [line(heuristic.name, heuristic.kind, heuristic.description) for heuristic in HEURISTICS]
    heading = "algorithms (* takes a heuristic, as in astar-manhattan):"
    values = [
        "  weighted-astar@1.5 sets the weight, beam@100 the width, depth-limited@9 the limit; @1/2/3 is a sweep.",
        "  astar[ties=oldest] gives one search its own rules. ucs is another name for dijkstra.",
    ]
    return "\n".join([heading, *searches, *values, "", "heuristics:", *heuristics])


def _positive(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"give a number above 0, not {text!r}")
    return value


def _count(text: str) -> int:
    if not (value := _positive(text)).is_integer():
        raise argparse.ArgumentTypeError(f"give a whole number, not {text!r}")
    return int(value)


def _pictures(text: str) -> int:
    if text.lower() not in ("all", "none") and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give all, none or a number, not {text!r}")
    return int({"all": sys.maxsize, "none": 0}.get(text.lower(), text))


def _trace(text: str) -> int:
    count = MOST_TRACED if text.lower() == "all" else _count(text)
    if count > MOST_TRACED:
        raise argparse.ArgumentTypeError(f"{text} is past the limit of {MOST_TRACED:,} expansions")
    return count


def _pair(text: str) -> tuple[str, ...]:
    names = tuple(split_names(text))
    if len(names) != 2 or not all(names):
        raise argparse.ArgumentTypeError(f"give two algorithms, such as astar,bfs, not {text!r}")
    return names


class _ListAlgorithms(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        with contextlib.suppress(BrokenPipeError):  # as into `head`
            print(_catalogue(), flush=True)
        parser.exit()


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [FILE|FOLDER ...] [options]",
        description="Solve puzzles, mazes, graphs and your own problems, and write a site about the searches.\n"
        "With no file, it reads standard input, or inputs/ on a terminal.",
        epilog=_EXAMPLES,
        formatter_class=functools.partial(argparse.RawDescriptionHelpFormatter, max_help_position=30, width=100),
    )
    many: dict[str, Any] = {"action": "append", "default": []}
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help=argparse.SUPPRESS)
    add("--list", action=_ListAlgorithms, nargs=0, help="describe every algorithm and heuristic")
    add("--out", type=Path, default=Path("out"), metavar="DIR", help="the site's folder (default: out)")
    add("--with", dest="shared", metavar='"OPTIONS"', help='for every problem, as in "rules=cs188"', **many)
    add("--problem", metavar="FILE.py:NAME", help="a state space of your own, or the rules of your levels", **many)
    add("--pictures", type=_pictures, default=200, metavar="all|none|N", help="problems to draw (default: 200)")
    add("--trace", type=_trace, metavar="N|all", help=f"expansions to show for each search, up to {MOST_TRACED:,}")
    add("--verbose", action="store_true", help="log each run and print its path")

    add = parser.add_argument_group("searching").add_argument
    add("--algorithms", metavar="A,B", help="only these, or none (default: the standard ones)")
    add("--goal", metavar="G", help="of a board: blank-last (default), blank-first, snail or a board")
    add("--max-nodes", type=_count, metavar="N", help="the nodes that one search may generate")
    add("--time-limit", type=_positive, metavar="S", help="seconds for one search (default: 30 for your code)")
    add("--tables", choices=("default", "large"), default="default", help="large: for the 24-puzzle")

    add = parser.add_argument_group("your own code (a * in a path gives one for each match)").add_argument
    add("--solver", metavar='"NAME=COMMAND"', help="a program that reads a problem and prints its moves", **many)
    add("--function", metavar="FILE.py:NAME", help="a Python function that searches a problem", **many)
    add("--answer-file", default="", metavar="NAME", help="the program writes its answer to this file")
    add("--answer-after", default="", metavar="TEXT", help="the program's answer follows this text")
    add("--heuristic", metavar="FILE.py:NAME", help="a puzzle heuristic f(state, goal)", **many)
    add("--maze-heuristic", metavar="FILE.py:F", help="a maze heuristic f(cell, goal)", **many)
    demands = "admissible", "consistent", "optimal"
    add("--require", choices=demands, metavar="WHAT", help="fail unless admissible, consistent or optimal", **many)
    add("--assume", choices=("admissible",), metavar="admissible", help="take your word for your heuristics")
    add("--memory-limit", type=_positive, metavar="GB", help="for your code (default: 2)")

    add = parser.add_argument_group("a class").add_argument
    add("--handout", action="store_true", help="write exercise sheets and their key")
    add("--per-sheet", type=int, choices=(1, 2, 4, 6), help="problems on each sheet (default: 1)")
    add("--answers", type=Path, metavar="FILE.csv", help="a sheet of answers to mark", **many)
    add("--submissions", type=Path, metavar="ZIP|FOLDER", help="a download from Canvas, Moodle or Gradescope", **many)
    add("--course", type=Path, metavar="FOLDER", help="starter code and adapters, to lie beside each student's files")
    add("--unconfined", action="store_true", help="run students' code with your full rights")
    add("--rehearse", action="store_true", help="see what the usual mistakes would score")
    add("--regrade", metavar="NAME", help="this problem was corrected: mark it again", **many)
    add("--roster", type=Path, metavar="FILE", help="names and ids; gradebook.csv adds the scores")
    add("--grade-column", default="", metavar="NAME", help="the roster's column for the scores")
    add("--gradescope", type=Path, metavar="FILE", help="write one submission's results.json")

    add = parser.add_argument_group("figures").add_argument
    add("--versus", type=_pair, default=(), metavar="A,B", help="draw one algorithm against another")
    add("--figures", choices=("svg", "pdf"), default="svg", help="pdf: the index's charts also as PDF")
    add("--style", type=Path, metavar="FILE", help="a matplotlib style file for those PDFs")
    efforts = "expanded", "generated"
    add("--effort", choices=efforts, default="expanded", metavar="COUNT", help="chart expanded (default) or generated")

    add = parser.add_argument_group("batches and CI").add_argument
    add("--jobs", type=_count, metavar="N", help="local workers (default: all usable cores)")
    add("--scheduler", metavar="ADDRESS", help="use a Dask cluster, such as tcp://HOST:8786")
    add("--force", action="store_true", help="solve again what is stored")
    add("--prune", action="store_true", help="remove the reports of earlier batches")
    add("--baseline", type=Path, metavar="DIR", help="fail if a problem is worse than in this earlier site")
    changes = "longer", "shorter", "either"
    add("--worse", choices=changes, metavar="CHANGE", help="what fails it: longer (default), shorter or either")
    add("--junit", type=Path, metavar="FILE", help="write the checks as JUnit XML")
    add("--summary", type=Path, metavar="FILE", help="append a summary in Markdown")
    return parser
