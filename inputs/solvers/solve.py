"""A solver to copy and change: uniform-cost search on puzzles, mazes and graphs.

python generate.py inputs/mazes --solver "mine=python inputs/solvers/solve.py"
"""

import heapq
import itertools
import math
import sys

STEPS = {
    "U": (-1, 0),
    "L": (0, -1),
    "R": (0, 1),
    "D": (1, 0),
    "UL": (-1, -1),
    "UR": (-1, 1),
    "DL": (1, -1),
    "DR": (1, 1),
}


def puzzle(lines, rows, columns):
    start, goal = (tuple(itertools.chain(*board)) for board in (lines[:rows], lines[rows:]))

    def successors(board):
        blank = board.index("0")
        for move in "ULRD":
            row, column = blank // columns + STEPS[move][0], blank % columns + STEPS[move][1]
            if 0 <= row < rows and 0 <= column < columns:
                tiles = list(board)
                tiles[blank], tiles[row * columns + column] = tiles[row * columns + column], "0"
                yield move, tuple(tiles), 1

    return start, {goal}, successors, []


def maze(lines, rows, columns, moves):
    start, goals = tuple(map(int, lines[0])), set(zip(map(int, lines[1][::2]), map(int, lines[1][1::2])))
    costs = {(row, column): float(cost) for row in range(rows) for column, cost in enumerate(lines[2 + row])}
    allowed = lines[2 + rows :]  # only some mazes have this block

    def successors(cell):
        for move in allowed[cell[0]][cell[1]].strip("-").replace(",", " ").split() if allowed else list(STEPS)[:moves]:
            row, column = cell[0] + STEPS[move][0], cell[1] + STEPS[move][1]
            if allowed or all(map(costs.get, [(row, column), (row, cell[1]), (cell[0], column)])):
                yield move, (row, column), costs[row, column] * math.sqrt(len(move))

    return start, goals, successors, []


def graph(lines, nodes, edges):
    leaving = {}
    for tail, head, cost in lines[2 : 2 + edges]:
        leaving.setdefault(tail, []).append((head, head, float(cost)))
    return lines[0][0], set(lines[1]), lambda node: leaving.get(node, ()), lines[0]


def search(start, goals, successors, path):
    frontier, expanded, order = [(0, 0, start, path)], set(), itertools.count(1)
    while frontier:
        cost, _, state, path = heapq.heappop(frontier)
        if state in goals:
            return f"expanded={len(expanded) + 1}\n{' '.join(path)}"
        if state not in expanded:
            expanded.add(state)
            for move, successor, step in successors(state):
                heapq.heappush(frontier, (cost + step, next(order), successor, [*path, move]))
    return "unsolvable"


(kind, *sizes), *lines = (line.split() for line in sys.stdin)
print(search(*{"puzzle": puzzle, "maze": maze, "graph": graph}[kind](lines, *map(int, sizes))))
