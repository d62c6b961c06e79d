"""Problems and results as Jupyter shows them."""

import base64

from solvers.formats.entries import Entry
from solvers.kinds.custom.model import Custom
from solvers.kinds.custom.pages import CustomView
from solvers.kinds.plain.pages.pictures import Shown
from solvers.kinds.table import solver_for, view_of
from solvers.reports.images import as_address
from solvers.reports.pages import render
from solvers.reports.subject import Listed, Solved
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.settings import Settings
from solvers.search.solver import Wanted

_MOST_SHOWN_MOVES, _LARGEST_FIGURE = 40, 500_000


def problem_html(problem: Problem) -> str:
    return result_html(repr(problem)[1:-1], problem, None)


def result_html(sentence: str, problem: Problem, run: Run | None) -> str:
    run = run if run and run.status == "solved" else None
    solved: Solved = Solved(problem, Listed((Entry("", problem, ""),), ()), [run] if run else [], pictured=False)
    pictures = _of_a_users_problem(solved) if problem.kind == Custom.kind else _figure(solved)
    actions = run.actions[: _MOST_SHOWN_MOVES + 1] if run else []
    return render(
        "notebook.html", sentence=sentence, pictures=pictures, actions=actions, most=_MOST_SHOWN_MOVES
    ).decode()


def _figure(solved: Solved) -> list[tuple[str, str]]:
    """An address and a caption for each picture. One that is too large for SVG gets the site's PNG."""
    view = view_of(solved)
    figures = view.figures()
    svg = figures.get("path.svg") or figures.get("solved.svg") or figures.get("problem.svg")
    if svg and len(svg) <= _LARGEST_FIGURE:
        return [(f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}", "")]
    view.draw([])
    return [(as_address(view.files.get("maze.png") or view.files["thumbnail.png"]), "")]


def _of_a_users_problem(solved: Solved[Custom]) -> list[tuple[str, str]]:
    problem, run = solved.problem, solved.best
    if problem.about.drawing is None:
        solved.survey = solver_for(problem, Settings(audits_large_spaces=False)).survey(Wanted(run, pictures=True))
        return _figure(solved) if solved.survey.space else []
    actions = run.actions[:_MOST_SHOWN_MOVES] if run else []
    states = problem.as_searched_by(run.entry).states_after(actions) if run else [problem.start]
    shown, view = [Shown("", problem.drawing(state)) for state in states], CustomView(solved)
    captions = ["Start", *(f"{step}. {action}" for step, action in enumerate(actions, 1))]
    return [(view.picture_of(state), caption) for state, caption in zip(shown, captions)]
