"""Each feature at a usual size and at ten times that, through the command and from Python."""

import functools
import runpy
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import solvers
from benchmarks.batches import PROGRAM, command
from benchmarks.searches import Row, milliseconds
from solvers.kinds.maze import generators

_INPUTS = PROGRAM.parent / "inputs"
_SEARCH, _HANOI = _INPUTS / "solvers" / "search.py", _INPUTS / "problems" / "hanoi.py"
_NO_PICTURES = "--pictures", "none"
Words = tuple[str, ...]  # the list of problems, then the options


def _dots(times: int) -> str:
    """A Pacman layout. Three more dots make about ten times the states."""
    cells = np.where(generators.carved("prim", 15, 15, 1, loops=0.3), " ", "%")
    rooms = np.random.RandomState(1).permutation(49)[: 15 + 3 * (times > 1)]
    cells[1::2, 1::2][np.divmod(rooms, 7)] = ["P", *"." * (len(rooms) - 1)]
    return "\n".join(map("".join, cells))


def _graph(nodes: int) -> str:
    chance = np.random.RandomState(1)
    edges = (f"n{node} -- n{chance.randint(node)} {chance.randint(1, 99)}" for node in range(1, nodes) for _ in "ab")
    return "\n".join(["start n0", f"goal n{nodes - 1}", *edges])


def _levels(folder: Path, count: int) -> str:
    """Copies of the sample level, each with a longer wall."""
    header, *rows = (_INPUTS / "levels" / "vault.txt").read_text("utf-8").splitlines()
    for number in range(count):
        (folder / f"{number}.txt").write_text("\n".join([header, *(row + "#" * number for row in rows)]))
    return "\n".join(f"maze {folder / f'{number}.txt'}" for number in range(count))


def _download(folder: Path, students: int) -> str:
    (folder / f"class-{students}").mkdir(exist_ok=True)
    for number in range(students):
        file = folder / f"class-{students}" / f"student{number}_{number + 1}_9_search.py"
        file.write_text(f"{_SEARCH.read_text('utf-8')}# {number}\n", "utf-8")
    return str(folder / f"class-{students}")


def _commands(folder: Path) -> dict[str, Callable[[int], Words]]:
    puzzles = "puzzle random moves=14 count={}".format
    return {
        "your own problem, Hanoi with 6,561 states": lambda n: (
            f"problem Hanoi discs={8 + 2 * (n > 1)}", "--problem", f"{_HANOI}:Hanoi",
        ),
        "a level with 14 dots": lambda n: (_dots(n),),
        "10 levels with every mechanic, and their soft locks": lambda n: (_levels(folder, 10 * n),),
        "a graph of 10,000 nodes": lambda n: (_graph(10_000 * n),),
        "`rbfs` and `bidirectional-astar` on 10 8-puzzles": lambda n: (
            puzzles(10 * n), "--algorithms", "rbfs,bidirectional-astar",
        ),
        "`--trace 1000`": lambda n: ("867254301", "--algorithms", "bfs,astar", "--trace", f"{1000 * n}"),
        "`--heuristic` on 10 8-puzzles": lambda n: (
            puzzles(10 * n), "--heuristic", f"{_INPUTS / 'heuristics.py'}:out_of_line", "--algorithms", "astar",
        ),
        "`--function` on 10 8-puzzles, with its order marked": lambda n: (
            f"{puzzles(10 * n)} like=astar", "--function", f"{_SEARCH}:astar", "--algorithms", "astar", *_NO_PICTURES,
        ),
        "a download of 3 students, with 3 problems": lambda n: (
            f"{puzzles(3)} like=astar", "--submissions", _download(folder, 3 * n), "--function", "search.py:astar",
        ),
        "`--handout` of 10 mazes": lambda n: (f"maze random count={10 * n}", "--handout", "--algorithms", "astar"),
    }  # fmt: skip


def _calls(folder: Path) -> dict[str, Callable[[int], Callable[[], object]]]:
    """Each makes its problems, and gives the call to time."""
    hanoi, astar = runpy.run_path(str(_HANOI))["Hanoi"], runpy.run_path(str(_SEARCH))["astar"]

    def puzzles(count: int) -> list:
        return solvers.parse(f"puzzle random moves=14 count={count}")

    def traced(times: int) -> Callable[[], object]:
        puzzle = solvers.make_puzzle("867254301")
        return lambda: solvers.solve(puzzle, "bfs", max_nodes=10_000 * times).trace

    def checked(times: int) -> Callable[[], object]:
        problems = puzzles(10 * times)
        return lambda: [solvers.check(astar, problem) for problem in problems]

    def reported(times: int) -> Callable[[], object]:
        problems = puzzles(2 * times)
        return lambda: solvers.report(problems, tempfile.mkdtemp(dir=folder))

    return {
        "`compare`, Hanoi with 6,561 states": lambda n: lambda: solvers.compare(hanoi(8 + 2 * (n > 1))),
        "`compare`, a level with 14 dots": lambda n: functools.partial(solvers.compare, solvers.parse(_dots(n))),
        "`compare`, 10 8-puzzles": lambda n: functools.partial(solvers.compare, puzzles(10 * n)),
        "`Result.trace` of 10,000 nodes": traced,
        "`check` on 10 8-puzzles": checked,
        "`report` of 2 8-puzzles": reported,
    }


def _row(work: str, usual: float, tenfold: float) -> Row:
    return work, milliseconds(usual), f"ten times that: {milliseconds(tenfold)}", f"{tenfold / usual:.1f}× the time"


def feature_rows() -> Iterator[Row]:
    """The first run of each only compiles."""
    with tempfile.TemporaryDirectory() as folder:
        for work, words in _commands(Path(folder)).items():
            _, usual, tenfold = (command(*words(times)).seconds for times in (1, 1, 10))
            yield _row(work, usual, tenfold)
        for work, call in _calls(Path(folder)).items():
            _, usual, tenfold = (timeit.timeit(call(times), number=1) for times in (1, 1, 10))
            yield _row(work, usual, tenfold)
