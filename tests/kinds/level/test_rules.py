"""Each mechanic by its stated rule, and the compiled space against a plain search over the plain face."""

import math
import random
from collections import deque

import pytest

import solvers
from solvers import InputError, make_maze, solve
from solvers.kinds.level.as_text import level_as_text
from solvers.kinds.table import solver_for
from solvers.search.result import Limits
from solvers.search.settings import Settings
from solvers.search.solver import Wanted
from tests import reference

EVERY_MECHANIC = {"collect": "C", "keys": "a:A,2*b:B", "one_way": "arrows", "portals": "T", "ice": "~", "push": "$:o"}


def level(rows, **options):
    return make_maze("\n".join(rows.split()), **options)


@pytest.mark.parametrize(
    ("rows", "options", "moves"),
    [
        ("#aSAE#", {"keys": "a:A"}, "LRRR"),
        ("#aSAAE#", {"keys": "a:A"}, "LRRRR"),
        ("#aSAAE#", {"keys": "a:A", "spend": "keys"}, None),
        ("#aaSAAE#", {"keys": "a:A", "spend": "keys"}, "LLRRRRR"),
        ("#aaSAE#", {"keys": "2*a:A"}, "LLRRRR"),
        ("#ea@EG#", {"keys": "letters"}, "LLRRRR"),
        ("#S.EC#", {"collect": "C"}, "RRRL"),
        ("#E.S.E#", {"visit": "all"}, "LLRRRR"),
        ("#SE.C#", {"visit": "all", "collect": "C"}, "RRRLL"),
        ("#Sabcd# #ABCD.# #G#####", {"keys": "letters"}, "RLDD"),
        ("#S>E#", {"one_way": "arrows"}, "RR"),
        ("#S<E#", {"one_way": "arrows"}, None),
        ("#S>.# ##E##", {"one_way": ">:R"}, None),
        ("#ST#TE#", {"portals": "T"}, "RR"),
        ("#S~~~E#", {"ice": "~"}, "R"),
        ("#S~~.# ##E###", {"ice": "~"}, None),
        ("#S~~A# ###E#a", {"ice": "~", "keys": "a:A"}, "RD"),
        ("#S$.o#", {"push": "$:o"}, "RR"),
        ("#S$$oo#", {"push": "$:o"}, None),
        ("#S~$o#", {"push": "$:o", "ice": "~"}, "RR"),
        ("#S$~o#", {"push": "$:o", "ice": "~"}, None),
        ("#S$.# ##E##", {"push": "$"}, "RD"),
    ],
)
def test_each_rule(rows, options, moves):
    problem = level(f"{'#' * len(rows.split()[0])} {rows} {'#' * len(rows.split()[0])}", **options)
    result = solve(problem, "bfs")
    assert ("".join(result.moves) or None, result.status) == (moves, "solved" if moves else "unsolvable")


def test_a_slide_pays_for_its_first_cell():
    assert solve(solvers.parse("#######\n#S~~~E#\n#######", options="ice=~ costs=~:3")[0]).cost == 3


def test_an_option_whose_symbol_is_absent_leaves_a_maze():
    assert level("S.# ..E", **EVERY_MECHANIC) == level("S.# ..E")


def random_level(chance):
    pieces = "S" + "E" * chance.randint(1, 2)
    for some in ("CC", "aA", "AaA", "bbB", "><^v", "TT", "~~~~~~", "$o", "$oo", "mmm"):
        pieces += some if chance.random() < 0.35 else ""
    cells = [*pieces, *(chance.choice("......#") for _ in range(42 - len(pieces)))]
    chance.shuffle(cells)
    rows = ["#" * 9, *(f"#{''.join(cells[first : first + 7])}#" for first in range(0, 42, 7)), "#" * 9]
    options = " ".join(f"{name.replace('_', '-')}={value}" for name, value in EVERY_MECHANIC.items())
    options += "".join(option for option in (" spend=keys", " visit=all") if chance.random() < 0.4)
    return solvers.parse("\n".join(rows), options=f"{options} costs=m:3 wall=# start=S goal=E")[0]


def plain_survey(problem):
    """The states that the start reaches, each with its distance in moves, and those of them that cannot win."""
    depth, sources, queue = {problem.start: 0}, {}, deque([problem.start])
    while queue:
        state = queue.popleft()
        for _, after, _ in () if problem.is_goal(state) else problem.successors(state):
            sources.setdefault(after, []).append(state)
            if after not in depth:
                depth[after] = depth[state] + 1
                queue.append(after)
    alive = [state for state in depth if problem.is_goal(state)]
    dead = depth.keys() - alive
    for state in alive:
        alive += (revived := dead.intersection(sources.get(state, ())))
        dead -= revived
    return depth, dead


def test_random_mixes_agree_with_a_plain_search():
    chance, tried, outcomes = random.Random(1), 0, set()
    while tried < 150:
        problem = random_level(chance)
        solver = solver_for(problem, Settings(Limits(12_000)))
        found = solver.survey(Wanted(soft_locks=True)).soft_locks
        if problem.kind != "level" or not found["is_whole"]:
            continue
        tried += 1
        depth, dead = plain_survey(problem)
        assert (found["states"], found["dead"]) == (len(depth), len(dead))
        if dead:
            end = problem.replay(found["actions"]).state
            assert end in dead and len(found["actions"]) == min(map(depth.get, dead))
            assert problem.state_named(found["state"]) == end

        costs = reference.cheapest_costs(
            problem.start, lambda state, p=problem: () if p.is_goal(state) else p.successors(state)
        )
        best = min((cost for state, cost in costs.items() if problem.is_goal(state)), default=None)
        table = solvers.compare(problem, "bfs,dfs,dijkstra,astar-pushes,astar-spanning-tree,nearest-first,greedy")
        assert set(table["status"]) == {"unsolvable" if best is None else "solved"}, level_as_text(problem)
        assert best is None or set(table[table["algorithm"].str.match("dijkstra|astar")]["cost"]) == {best}
        for audit in solver.audit(
            [name for name in ("pushes", "spanning-tree") if f"astar-{name}" in set(table["algorithm"])]
        ).values():
            assert audit["admissible"] and audit["consistent"] and audit["zero_at_goal"], level_as_text(problem)
        assert solvers.parse(level_as_text(problem))[0].identity == problem.identity
        outcomes.add((best is None, bool(dead)))
    assert len(outcomes) == 3


def test_the_searches_that_keep_only_a_path_find_the_optimum():
    problem = level("####### #a.S.A# #C##.E# #######", keys="a:A", collect="C")
    assert set(solvers.compare(problem, "bfs,ida,iddfs,rbfs,astar[repeats=path]")["cost"]) == {9}


def test_nearest_first_takes_the_nearest_and_backs_out_of_a_trap():
    assert solve(level("E.S.E.....E", visit="all"), "nearest-first", rules="order=RLUD ties=oldest").cost == 16
    assert solve(level("C>...S>CE", collect="C", one_way="arrows"), "nearest-first").status == "unsolvable"
    assert solve(level("C....S>CE", collect="C", one_way="arrows"), "nearest-first").cost == 13


def test_256_things_and_32_boxes_are_within_the_limits():
    rows = ["S" + "C" * 256 + "." * 64, "." * 257 + "$." * 32, "." * 257 + "o." * 32]
    result = solve(level(" ".join(rows), collect="C", push="$:o"), "nearest-first")
    assert result.status == "solved" and len(result.path[-1].taken) == 256


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("#S.A.a.E#", {"keys": "a:A"}, "the key a at 0,5 lies behind its own door, at 0,3"),
        ("#BS.A.E#", {"keys": "a:A,b:B"}, "the door A at 0,4 has no key, so the goal at 0,6 cannot be reached"),
        ("#aS.A.E#", {"keys": "2*a:A"}, "needs 2 keys, and the level has 1"),
        ("a#S.A.E#", {"keys": "a:A"}, "the key a at 0,0 cannot be reached, so the door A at 0,4 stays shut"),
        ("C#S.E", {"collect": "C"}, "the coin C at 0,0 cannot be reached"),
        ("$.S.o", {"push": "$:o"}, "the box at 0,0 can be pushed to no target"),
        (".$S$o", {"push": "$:o"}, "more boxes than targets"),
    ],
)
def test_an_unwinnable_level_says_why(rows, options, cause):
    run = solver_for(level(f"{rows} {'#' * len(rows)}", **options), Settings(Limits(1))).run("bfs")
    assert run.status == "unsolvable" and cause in run.reason


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("S.T. ...E", {"portals": "T"}, "'T' has 1"),
        ("S.a. A..E", {"keys": "a:A", "moves": 8}, "four moves"),
        ("S.a. A..E", {"keys": "a"}, "takes pairs"),
        ("S.a. A..E", {"keys": "a:A,b:A"}, "twice"),
        ("S.a. A..E", {"one_way": "a:X"}, "U, L, R or D"),
        ("S.T. T..E", {"portals": "T", "collect": "T"}, "a portal and something else"),
        ("S.a. A..E", {"key": "a:A"}, "Did you mean keys="),
        (f"S{'C' * 1025} E{'.' * 1025}", {"collect": "C"}, "limit of 1,024"),
        (f"S{'$' * 65} E{'.' * 65}", {"push": "$"}, "limit of 64 boxes"),
    ],
)
def test_what_has_no_rule_is_refused(rows, options, cause):
    with pytest.raises(InputError, match=cause):
        level(rows, **options)


def test_a_users_heuristic_gets_what_is_left_and_is_audited():
    def farthest(cell, left):
        return max((abs(cell[0] - row) + abs(cell[1] - column) for row, column in left), default=0)

    def summed(cell, left, level):
        assert level.walls[1, 1]
        return sum(farthest(cell, [one]) for one in left)

    problem = level("E...E .#S.. E...E", visit="all")
    good, bad = (solve(problem, heuristic=heuristic) for heuristic in (farthest, summed))
    assert (good.cost, good.optimal, bad.optimal) == (11, True, None)


def test_tours_agree_with_a_plain_search():
    chance = random.Random(2)
    for _ in range(30):
        edges = {node: {other: chance.randint(1, 9) for other in chance.sample(range(8), 3)} for node in range(8)}
        tour = solvers.make_graph(edges, 0, chance.sample(range(8), 4), visit="all")
        costs = reference.cheapest_costs(tour.start, tour.successors)
        best = min((cost for state, cost in costs.items() if not state.left), default=math.nan)
        table = solvers.compare(tour, "dijkstra,astar,nearest-first")
        assert table["cost"][[0, 2]].tolist() == pytest.approx([best] * 2, nan_ok=True)
        assert len(set(table["status"])) == 1
        assert solver_for(tour, Settings()).audit(["spanning-tree"])["spanning-tree"]["consistent"]
    line = solvers.make_graph({"S": {"A": 5, "B": 1}, "A": {"S": 5}, "B": {"S": 1}}, "S", ["A", "B"], visit="all")
    assert solve(line, "nearest-first").moves == ["B", "S", "A"]


def test_a_mazes_heuristic_serves_a_level_too():
    def manhattan(cell, goal):
        return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])

    problems = [level("S... ..#E"), level("aS.A ..#E", keys="a:A"), level("CS.. ..#C", collect="C")]
    table = solvers.compare(problems, ["astar"], heuristic=manhattan)
    assert table["cost"].tolist() == [4, 5, 5] and table["optimal"].all()


def test_a_levels_folder_is_named_from_what_it_uses():
    rows = "######### #SaA.T.~# #C$.o>T~# #...bbBE# #########"
    assert level(rows, **EVERY_MECHANIC).directory == "maze-46fb787ec17c-r1c1"
