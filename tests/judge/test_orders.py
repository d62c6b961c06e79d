"""Orders of expansion: any legal one passes, and each usual mistake is caught and named."""

import random
import runpy

import pytest

import solvers
from solvers.judge.function import Call, call_function
from solvers.judge.orders.disciplines import MISTAKES
from solvers.kinds.table import solver_for
from solvers.search.settings import Settings
from tests.classroom import zoo
from tests.support import PROJECT, problem_of

EXAMPLE = runpy.run_path(PROJECT / "inputs/solvers/search.py")
LEVEL = "#######\n#S.o..#\n#.#.#o#\n#o...E#\n#######"
SMALL = [
    *(problem_of(f"graph random size=12 seed={seed}") for seed in range(8)),
    *(problem_of(f"maze random size=9x9 generator=scatter seed={seed}") for seed in range(3)),
    solvers.make_maze(LEVEL, collect="o"),
    solvers.make_problem(1, lambda n: [("add", n + 1, 1), ("double", 2 * n, 2)][: 2 * (n < 30)], lambda n: n == 23),
]
STRICT = "goal-test=taken requeue=yes repeats=closed"
PUZZLES = [problem_of(f"puzzle random moves=7 seed={seed}") for seed in range(3)]


def student(like, draw, *, frontier=None, g=None, h=None, closed=True, early=False, seen_when_pushed=False, sums=True):
    """A search with random ties and a random order of moves. It keeps its own order, and whether that was sound."""
    frontier = frontier or {"bfs": "queue", "dfs": "stack"}.get(like, "priority")
    g = int(like != "greedy") if g is None else g
    h = int(like in ("astar", "greedy")) if h is None else h

    def search(problem, heuristic):
        waiting, done, seen = [(problem.start, 0, [])], set(), {problem.start}
        while waiting:
            if frontier == "priority":
                draw.shuffle(waiting)
                waiting.sort(key=lambda entry: g * entry[1] + h * heuristic(entry[0]))
            state, cost, path = waiting.pop(-1 if frontier == "stack" else 0)
            if closed and state in done:
                continue
            if problem.is_goal(state):
                return path
            done.add(state)
            ways = problem.successors(state)
            for action, after, step in draw.sample(ways, len(ways)):
                if early and problem.is_goal(after):
                    return [*path, action]
                if not (seen_when_pushed and after in seen):
                    seen.add(after)
                    waiting.append((after, cost * sums + step, [*path, action]))
        return None

    return search


@pytest.mark.parametrize("like", ["bfs", "dfs", "ucs", "greedy", "astar"])
def test_no_legal_tie_break_is_marked_down(like):
    draw = random.Random(like)
    for problem in (SMALL + PUZZLES * (like != "dfs")) * 3:
        diagnosis = solvers.check(student(like, draw), problem, like)
        assert diagnosis.passed and not diagnosis.mistakes, (problem, diagnosis)


def test_the_goal_may_be_tested_early_where_the_rules_say_so():
    for problem in SMALL:
        assert solvers.check(
            student("bfs", random.Random(0), early=True), problem, "bfs", rules="goal-test=generated"
        ).passed


def is_legal(problem, like, order):
    """By brute force: is each state of the order one that a sound search could take next, and may it end there?"""
    name = problem.usual_heuristic if like == "astar" else ""
    estimate = solver_for(problem, Settings()).estimator(name) if name else lambda _: 0
    waiting, done = {problem.start: 0}, set()
    for step, state in enumerate([*order, None], 1):
        value = {one: cost + estimate(one) for one, cost in waiting.items()}
        due = [one for one in waiting if value[one] <= min(value.values()) + 1e-9]
        if state is None:
            return not waiting or any(map(problem.is_goal, due))
        if state not in due:
            return False
        cost = waiting.pop(state)
        done.add(state)
        for _, after, price in problem.successors(state):
            if after not in done:
                way = -step if like == "dfs" else cost + (1 if like == "bfs" else price)
                waiting[after] = min(way, waiting.get(after, way))
    raise AssertionError


def noting(search, order):
    def noted(problem, heuristic):
        ask = problem.successors
        problem.successors = lambda state: order.append(state) or ask(state)
        return search(problem, heuristic)

    return noted


@pytest.mark.parametrize(
    ("like", "planted", "words"),
    [
        ("astar", {"closed": False}, MISTAKES["no closed set"]),
        ("bfs", {"early": True}, MISTAKES["early goal test"]),
        ("ucs", {"early": True}, MISTAKES["early goal test"]),
        ("astar", {"early": True}, MISTAKES["early goal test"]),
        ("astar", {"g": 0}, MISTAKES["no g"]),
        ("astar", {"h": 0}, MISTAKES["no h"]),
        ("ucs", {"sums": False}, MISTAKES["last step only"]),
        ("bfs", {"frontier": "stack"}, MISTAKES["a stack"]),
        ("dfs", {"frontier": "queue"}, MISTAKES["a queue"]),
        ("dfs", {"seen_when_pushed": True}, MISTAKES["seen when pushed"]),
        ("ucs", {"seen_when_pushed": True}, MISTAKES["cheaper way lost"]),
    ],
)
def test_a_planted_mistake_is_named_wherever_it_changes_the_order(like, planted, words):
    draw, caught = random.Random(words), 0
    graphs = [problem_of(f"graph random size=14 seed={seed}") for seed in range(40)]
    for problem in graphs + (SMALL[8:] if planted.keys().isdisjoint({"sums", "closed"}) else []):
        order = []
        diagnosis = solvers.check(
            noting(student(like, draw, **planted), order), problem, like, rules=STRICT, time_limit=1
        )
        if is_legal(problem, like, order):
            assert diagnosis.first_wrong_step is None, (problem, diagnosis)
        else:
            caught += 1
            assert not diagnosis.passed and words in diagnosis.mistakes, (problem, diagnosis)
    assert caught


def test_an_order_that_no_usual_mistake_gives_is_blamed_on_none():
    def wanders(problem):
        draw, waiting, seen = random.Random(1), [(problem.start, [])], {problem.start}
        while True:
            state, path = waiting.pop(draw.randrange(len(waiting)))
            if problem.is_goal(state):
                return path
            ways = [way for way in problem.successors(state) if way[1] not in seen]
            seen.update(after for _, after, _ in ways)
            waiting += [(after, [*path, action]) for action, after, _ in ways]

    diagnosis = solvers.check(wanders, problem_of("maze random size=21x21 generator=scatter"))
    assert diagnosis.first_wrong_step and not diagnosis.mistakes


def test_exact_marking_holds_a_search_to_the_rules_ties():
    problem = solvers.make_maze("S..\n...\n..E")
    assert solvers.check(EXAMPLE["astar"], problem, marking="exact", rules="ties=oldest").passed
    other = solvers.check(EXAMPLE["astar"], problem, marking="exact", rules="ties=newest")
    assert other.mistakes == [MISTAKES["other ties"]] and "by the rules" in other.message


@pytest.mark.parametrize("like", ["bfs", "dfs", "astar"])
def test_the_example_functions_pass(like):
    for problem in SMALL:
        diagnosis = solvers.check(EXAMPLE[like], problem, like)
        assert diagnosis.passed and repr(diagnosis).startswith("The path and the order"), diagnosis


@pytest.mark.parametrize("line", ["283164705 123804765", "maze random size=9x9", "graph random size=9 rules=cs188"])
def test_a_function_is_counted_as_our_own_search_is(line):
    problem = problem_of(line)
    outcome = call_function(zoo.bfs_marking_on_push, Call(problem, "bfs", solver_for, 30))
    ours = solvers.solve(problem, "bfs")
    assert outcome.counts == {"expanded": ours.expanded, "generated": ours.generated}


def test_a_laboured_search_is_told_so_without_like():
    diagnosis = solvers.check(EXAMPLE["bfs"], problem_of("puzzle random moves=12"), like=None)
    assert diagnosis.passed and "times the" in diagnosis.message and "<svg" not in repr(diagnosis)


def test_an_endless_search_is_stopped_and_its_order_is_marked():
    search = student("dfs", random.Random(0), closed=False)
    diagnosis = solvers.check(search, problem_of("puzzle random moves=30"), "dfs", time_limit=0.05)
    assert not diagnosis.passed and "stopped at the limit" in diagnosis.message and diagnosis.first_wrong_step


def test_a_function_gets_the_heuristic_that_our_search_has():
    for problem in SMALL[:-2] + PUZZLES + [solvers.make_maze("S..\n..E", moves=8)]:
        plain = problem.usual_estimator()
        compiled = solver_for(problem, Settings()).estimator(problem.usual_heuristic)
        states = [problem.start, *(after for _, after, _ in problem.successors(problem.start))]
        assert list(map(plain, states)) == pytest.approx(list(map(compiled, states)))


def test_a_diagnosis_draws_the_mistake_in_a_notebook():
    for problem in (SMALL[0], SMALL[8], SMALL[-2], SMALL[-1], PUZZLES[0]):
        diagnosis = solvers.check(EXAMPLE["bfs"], problem, "dfs")
        assert f"Step {diagnosis.first_wrong_step}: you expanded" in diagnosis._repr_html_()


def test_reading_off_the_path_is_no_expansion():
    def with_parents(problem):
        queue, parents = [problem.start], {problem.start: None}
        for state in queue:
            if problem.is_goal(state):
                break
            new = [after for _, after, _ in problem.successors(state) if after not in parents]
            queue += new
            parents |= dict.fromkeys(new, state)
        path = []
        while parents[state] is not None:
            path += [action for action, after, _ in problem.successors(parents[state]) if after == state]
            state = parents[state]
        return path[::-1]

    assert solvers.check(with_parents, PUZZLES[0], "bfs").passed


TWO_WAYS = {"S": {"A": 1, "B": 3}, "A": {"B": 1}, "B": {"G": 5}}


def test_a_state_that_is_expanded_twice_in_a_row_is_noticed():
    diagnosis = solvers.check(
        student("ucs", random.Random(0), closed=False), solvers.make_graph(TWO_WAYS, "S", "G"), "ucs", rules=STRICT
    )
    assert (diagnosis.first_wrong_step, diagnosis.mistakes) == (4, [MISTAKES["no closed set"]])


@pytest.mark.parametrize("tests_again", [False, True])
def test_asking_twice_for_a_states_moves_is_one_expansion(tests_again):
    def asks_twice(problem, heuristic):
        ask = problem.successors

        def twice(state):
            ask(state)
            return [] if tests_again and problem.is_goal(state) else ask(state)

        problem.successors = twice
        return student("ucs", random.Random(0))(problem, heuristic)

    for problem in [solvers.make_graph(TWO_WAYS, "S", "G"), *SMALL]:
        assert solvers.check(asks_twice, problem, "ucs").passed


def test_the_heuristic_may_have_any_name():
    assert solvers.check(lambda problem, h: EXAMPLE["astar"](problem, h), PUZZLES[0]).passed


def test_a_problem_that_needs_no_search_needs_no_order():
    assert solvers.check(lambda _: None, solvers.make_puzzle("213456780")).passed
    assert solvers.check(lambda _: [], solvers.make_puzzle("123456780")).passed


def test_a_search_that_cannot_be_followed_is_refused():
    with pytest.raises(solvers.InputError, match="cannot follow code"):
        solvers.check(EXAMPLE["bfs"], PUZZLES[0], "iddfs")


def test_a_search_that_does_not_reopen_is_not_said_to_ignore_costs():
    edges = {"S": {"A": 1, "B": 1}, "A": {"C": 1}, "B": {"C": 2}, "C": {"G": 3}}
    diagnosis = solvers.check(EXAMPLE["astar"], solvers.make_graph(edges, "S", "G", h={"A": 4}))
    assert not diagnosis.passed and not diagnosis.mistakes and "a cheaper way" in diagnosis.message
