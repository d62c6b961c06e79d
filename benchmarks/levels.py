"""Levels: the compiled space beside a plain search over the same level's plain face."""

import timeit
from collections import deque
from collections.abc import Iterator
from functools import partial

import solvers
from benchmarks.searches import Row, milliseconds
from solvers.kinds.level.model import Level
from solvers.search.problem import Problem

_LEVELS = {
    "twelve dots": """
%%%%%%%%%%%%%%%%%%%%%
%.   %     .%     . %
% %% % %%%% % %%% % %
%  .     P     .% . %
% %%%% % %% %%% % %%%
%.   . %  .   .   . %
%%%% %%%% %%%%%% %%.%
%%%%%%%%%%%%%%%%%%%%%""",
    "four boxes": """
#########
#  .#   #
# $   $ #
#.  #@ .#
# $ # $ #
#  .    #
#########""",
    "every mechanic": """# maze keys=a:A,b:B spend=keys collect=C one-way=arrows portals=T ice=~ push=$:o
#####################
#S......#...#~~~~~~C#
#..$..$.A...#~~#~~~b#
#o..C..o#.T.#~~~~~~~#
##v#^####B###~~~~#~~#
#C..a..C#..E#T.C~~~C#
#####################""",
}


def plain_bfs(problem: Problem) -> int:
    depths, queue = {problem.start: 0}, deque([problem.start])
    while not problem.is_goal(state := queue.popleft()):
        for _, after, _ in problem.successors(state):
            if after not in depths:
                depths[after] = depths[state] + 1
                queue.append(after)
    return depths[state]


def level_rows() -> Iterator[Row]:
    for name, text in _LEVELS.items():
        (level,) = solvers.parse(text.lstrip("\n"))
        assert isinstance(level, Level)
        search = partial(solvers.solve, level, "bfs", max_nodes=10**8)
        result = search()
        if result.cost != plain_bfs(level):
            raise ArithmeticError(f"our cost on {name} is not the plain search's")
        ours = min(timeit.repeat(search, number=1, repeat=5))
        plain = timeit.timeit(partial(plain_bfs, level), number=1)
        work = f"`bfs`, a level with {name}: {result.expanded:,} states"
        yield work, milliseconds(ours), f"a plain search {milliseconds(plain)}", f"{plain / ours:,.0f}×"
