"""The command's options and its help. Nothing slow is imported here."""

import argparse
import math
import sys
import textwrap
from pathlib import Path

from solvers.kinds.table import kinds_for
from solvers.search.algorithm import Algorithm, split_names
from solvers.search.catalogue import HEURISTICS, SEARCHES
from solvers.search.records import MOST_TRACED

_EXAMPLES = """\
examples:
  python generate.py < input.txt                  solve a problem list
  python generate.py levels/ --out site           every puzzle and maze in a folder
  python generate.py levels/ --with "wall=29"     say what the symbols of a grid mean
  echo 321504867 123405678 | python generate.py   one puzzle: its start, then its goal
  echo maze random size=41x41 seed=7 | python generate.py --algorithms bfs,astar
  python generate.py g.txt --with "rules=cs188"   search by a course's rules
  python generate.py --problem inputs/problems/jugs.py:Jugs
  python generate.py boards.txt --heuristic mine.py:my_h --require admissible
  python generate.py levels/ --solver "python subs/*/solve.py" --require optimal

exit status: 0 all reported, 1 a failed check, a wrong run or an error, 2 bad input or options, 130 interrupted"""


def _catalogue() -> str:
    def line(name: str, kinds: str, description: str) -> str:
        return textwrap.fill(description, 110, initial_indent=f"  {name:<22}{kinds:<21}", subsequent_indent=" " * 45)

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


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Solve puzzles, mazes, graphs and problems of your own, play hunts, and write a static site.",
        epilog=f"{_catalogue()}\n\n{_EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "paths", nargs="*", type=Path, metavar="FILE|FOLDER", help="by default standard input, or inputs/ on a terminal"
    )
    add("--out", type=Path, default=Path("out"), metavar="DIR", help="the site's folder (default: out)")
    add(
        "--pictures",
        type=_pictures,
        default=200,
        metavar="all|none|N",
        help="how many problems get charts, GIFs, replays and step tables (default: 200)",
    )
    add(
        "--with",
        dest="shared",
        action="append",
        default=[],
        metavar='"OPTIONS"',
        help="options of a list's line, for every problem that they apply to; a line's own option wins",
    )
    add(
        "--trace",
        type=_trace,
        metavar="N|all",
        help=f"expansions to trace, up to {MOST_TRACED:,} (default: all of a search of up to 100, else 20)",
    )
    add(
        "--problem",
        action="append",
        default=[],
        metavar="FILE.py:NAME",
        help="a state space of your own; a list's line `problem NAME big=5` makes one",
    )
    add("--verbose", action="store_true", help="log each run and print its path")
    add = parser.add_argument_group("searching").add_argument
    add("--algorithms", metavar="A,B", help="only these of ours, or none (default: every standard one that applies)")
    add("--goal", metavar="G", help="for boards that name none: blank-last (default), blank-first, snail or a board")
    add(
        "--max-nodes",
        type=_count,
        metavar="N",
        help="generated nodes for one search (default: 200 million for ida and iddfs, "
        "20 million on a graph or a maze, 5 billion for ida-pdb to 16 cells; "
        "2 million for a puzzle's other searches, your own problem and tree search; else no limit)",
    )
    add(
        "--time-limit",
        type=_positive,
        metavar="S",
        help="seconds for one search (default: none for ours, 30 for code of yours)",
    )
    add(
        "--tables",
        choices=("default", "large"),
        default="default",
        help="large: 6-6-6-6 pattern databases for the 24-puzzle",
    )
    add = parser.add_argument_group(
        "your own solvers and heuristics", "Each may be repeated, and a * in a path gives one for each match."
    ).add_argument
    add(
        "--solver",
        action="append",
        default=[],
        metavar='"NAME=COMMAND"',
        help="a program that gets a problem on standard input, or as the file {}, and prints its moves",
    )
    add(
        "--function",
        action="append",
        default=[],
        metavar="FILE.py:NAME",
        help="a Python function that gets a problem, in our spelling, AIMA's or Berkeley's, and returns its actions",
    )
    add("--answer-file", default="", metavar="NAME", help="a program's answer is in this file, which it writes")
    add("--answer-after", default="", metavar="TEXT", help="a program's answer follows this text")
    add(
        "--answers",
        action="append",
        default=[],
        type=Path,
        metavar="FILE.csv",
        help="a sheet with who,problem and any of moves,order,cost,algorithm",
    )
    add(
        "--heuristic",
        action="append",
        default=[],
        metavar="FILE.py:FUNCTION",
        help="a puzzle heuristic f(state, goal)",
    )
    add(
        "--maze-heuristic",
        action="append",
        default=[],
        metavar="FILE.py:FUNCTION",
        help="a maze heuristic f(cell, goal); on a level, f(cell, left)",
    )
    add(
        "--require",
        action="append",
        default=[],
        choices=("admissible", "consistent", "optimal"),
        help="exit 1 on a counterexample, or on a path that is longer than need be",
    )
    add("--memory-limit", type=_positive, metavar="GB", help="for code of yours (default: 2)")
    add = parser.add_argument_group("a class").add_argument
    add("--submissions", type=Path, metavar="ZIP|FOLDER", help="a download from Canvas, Moodle or Gradescope")
    add("--roster", type=Path, metavar="FILE", help="names and ids; gradebook.csv is this sheet with the scores")
    add("--grade-column", default="", metavar="NAME", help="the roster's column that gets them (default: a new one)")
    add("--gradescope", type=Path, metavar="FILE", help="write one submission's results.json")
    add = parser.add_argument_group("on paper").add_argument
    add("--handout", action="store_true", help="write handout.html, with each problem unsolved, and key.html")
    add("--per-sheet", type=int, choices=(1, 2, 4, 6), help="problems on each sheet of the handout (default: 1)")
    add(
        "--versus", type=_pair, default=(), metavar="A,B", help="draw one algorithm against another, and count the wins"
    )
    add("--figures", choices=("svg", "pdf"), default="svg", help="pdf: the index's charts also as PDF, a column wide")
    add = parser.add_argument_group("batches").add_argument
    add("--jobs", type=_count, metavar="N", help="local workers (default: all usable cores)")
    add("--scheduler", metavar="ADDRESS", help="use a Dask cluster, such as tcp://HOST:8786")
    add("--force", action="store_true", help="solve again what is stored")
    add("--prune", action="store_true", help="remove the reports of earlier batches")
    add("--baseline", type=Path, metavar="DIR", help="compare with an earlier site, and exit 1 if a problem got worse")
    add(
        "--worse",
        choices=("longer", "shorter", "either"),
        help="which change of cost fails --baseline (default: longer)",
    )
    add("--junit", type=Path, metavar="FILE", help="write the checks as JUnit XML")
    add("--summary", type=Path, metavar="FILE", help="append a summary in Markdown")
    return parser
