"""A puzzle's or a maze's folder: its page, a page for each algorithm, the audit, and their pictures."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solvers.formats.maze_csv import maze_as_csv
from solvers.maze.model import Maze
from solvers.maze.replay import Replay
from solvers.puzzle.model import Puzzle
from solvers.report import players, words
from solvers.report.images import png, thumbnail
from solvers.report.maze_pictures import MazePainter, maze_animation, solved_png
from solvers.report.overlay import overlay_png
from solvers.report.pages import render
from solvers.report.problem_charts import audit_chart, run_charts
from solvers.report.puzzle_pictures import board_png, puzzle_animation, puzzle_thumbnail
from solvers.report.recordings import as_script, stem_of
from solvers.report.steps import LARGEST_DRAWN_BOARD, step_table, trace_csv, trace_labels
from solvers.report.subject import Files, Solved
from solvers.search.catalogue import heuristics_for
from solvers.search.directions import unspell
from solvers.search.result import Json, Run, Verdict

MOST_WRITTEN_MOVES = 2000
_TREE_MOVES = 150


@dataclass
class Shown:
    """A run with the files that show it."""

    run: Run
    stem: str
    gif: str = ""
    still: str = ""
    caption: str = ""


def draw_problem(solved: Solved) -> Files:
    problem, files = solved.problem, dict[str, bytes]()
    searched = [run for run in solved.runs if run.expanded and run.status != "error"]
    shown = [Shown(run, stem_of(run.algorithm)) for run in searched if run.algorithm in solved.recordings]
    draw = _draw_puzzle if isinstance(problem, Puzzle) else _draw_maze
    particulars = draw(solved, shown, files)
    common = {"root": "../", "solved": solved, "problem": problem, "listed": solved.listed, "shown": shown}
    if solved.pictured:
        files |= run_charts(solved)
    for one in shown:
        _draw_algorithm(solved, one, common, files)
    audits = {name: audit for name, audit in solved.audits.items() if "error" not in audit}
    if audits:
        if solved.pictured:
            files["audit.svg"] = audit_chart(audits)
        files["audit.html"] = render("audit.html", **common, audits=audits, draw=_audit_pictures(solved, files))
    asked = [run for run in solved.runs if run.algorithm in solved.listed.algorithms]
    files["index.html"] = render(
        f"{problem.kind}.html",
        **common,
        **particulars,
        files=set(files),
        audits=audits,
        verdict=solved.verdict,
        sentence=words.verdict_sentence(problem, solved.runs, solved.listed.published),
        contrast=words.contrast_sentence(solved.runs),
        checks=[(entry, entry.expect.failure(Verdict.of(asked))) for entry in solved.listed.entries if entry.expect],
        most_moves=MOST_WRITTEN_MOVES,
    )
    return files


def _draw_puzzle(solved: Solved[Puzzle], shown: list[Shown], files: Files) -> Json:
    puzzle = solved.problem
    files["thumbnail.png"] = puzzle_thumbnail(puzzle)
    if puzzle.cells > LARGEST_DRAWN_BOARD:
        files |= {"start.png": board_png(puzzle, puzzle.start), "goal.png": board_png(puzzle, puzzle.goal)}
    by_path: dict[str, Shown] = {}
    for one in shown:
        if one.run.status != "solved":
            continue
        first = by_path.setdefault(one.run.moves, one)
        one.gif, one.still, one.caption = f"{first.stem}.gif", "still.png", first.caption
        if first is one:
            files[one.gif], files[one.still], one.caption = puzzle_animation(puzzle, unspell(one.run.moves))
    return {"player": players.puzzle_player(solved, [one.run for one in shown])}


def _draw_maze(solved: Solved[Maze], shown: list[Shown], files: Files) -> Json:
    maze = solved.problem

    def path_of(run: Run | None) -> np.ndarray | None:
        return maze.cells_along(unspell(run.moves)) if run and run.cost is not None else None

    overview = MazePainter(maze, 640)
    survey, sealed_off = solved.survey, solved.sealed_off
    has_no_path = survey.reachable is not None and solved.best is None
    region = overview.at_scale(survey.reachable, 1) if survey.reachable is not None and has_no_path else None
    image = overview.image(region, path=path_of(solved.best))
    files["thumbnail.png"] = thumbnail(image)
    if survey.walls_to_remove:
        image = overview.ringed(
            image, np.array([np.add(cell, beside or cell) / 2 for cell, beside in survey.walls_to_remove])
        )
    files["maze.png"] = png(image)
    if sealed_off is not None and sealed_off.any():
        files["sealed.png"] = png(overview.image(overview.at_scale(sealed_off, 1)))
    if survey.chokepoints is not None and len(survey.chokepoints):
        files["chokepoints.png"] = png(overview.dotted(overview.image(), survey.chokepoints))
    if backdrop := solved.listed.entries[0].backdrop:
        files["picture.png"] = overlay_png(maze, backdrop, path_of(solved.best))
    if shown:
        small, large = MazePainter(maze, 420), MazePainter(maze, 1000, every_cell=True)
        files["maze.js"] = as_script("maze", players.maze_player(solved, [one.run for one in shown]))
    for one in shown:
        replay, path = Replay.unpacked(maze.terrain, solved.recordings[one.run.algorithm]["replay"]), path_of(one.run)
        one.gif, one.still = f"{one.stem}.gif", f"{one.stem}.png"
        files[one.gif], _, one.caption = maze_animation(small, replay, one.run.expanded, path)
        files[one.still] = solved_png(large, replay, path)
    read_back = ""
    if maze.generated:
        text, read_back = maze_as_csv(maze)
        files["maze.csv"] = text.encode()
    return {"editor": players.editor_fragment(maze), "read_back": read_back, "has_no_path": has_no_path}


def _draw_algorithm(solved: Solved, one: Shown, common: Json, files: Files) -> None:
    problem, run, recording = solved.problem, one.run, solved.recordings[one.run.algorithm]
    table = step_table(problem, run, recording.get("estimates"), one.stem) if run.status == "solved" else None
    if table:
        files[table.file] = table.content
    trace, labels, tree = recording.get("trace"), [], None
    if trace:
        labels = trace_labels(problem, trace)
        files[f"{one.stem}-trace.csv"] = trace_csv(trace, labels)
        if isinstance(problem, Puzzle) and trace["nodes"][0]["state"]:
            tree = {**trace, "columns": problem.columns, "moves": run.moves[: 2 * _TREE_MOVES : 2]}
    cells = []
    if isinstance(problem, Maze) and table:
        cells = problem.cells_along(unspell(run.moves)[:MOST_WRITTEN_MOVES]).tolist()
    files[f"{one.stem}.html"] = render(
        "algorithm.html",
        **common,
        one=one,
        run=run,
        heuristic=heuristics_for(problem.kind).get(run.entry.heuristic or ""),
        table=table,
        trace=trace,
        labels=labels,
        tree=tree,
        cells=cells,
        most_moves=MOST_WRITTEN_MOVES,
    )


def _audit_pictures(solved: Solved, files: Files) -> Callable[[Json], object]:
    """Gives a counterexample's true shortest path: as boards, or as the name of a picture that it adds."""
    problem = solved.problem

    def draw(example: Json) -> object:
        path = unspell(example["moves"])
        if isinstance(problem, Puzzle):
            start = tuple(tile for row in example["state"] for tile in row)
            way = Puzzle(problem.rows, problem.columns, start, problem.goal)
            return (
                [start, *(tuple(board) for _, board in way.play(path))] if problem.cells <= LARGEST_DRAWN_BOARD else []
            )
        way_home = dataclasses.replace(problem, start=tuple(example["state"]))
        name = "counterexample-r{}c{}.png".format(*example["state"])
        files[name] = png(MazePainter(way_home, 420).image(path=way_home.cells_along(path)))
        return name

    return draw
