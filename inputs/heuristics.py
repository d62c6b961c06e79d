"""Heuristics to copy and change.

python generate.py inputs/puzzles --heuristic inputs/heuristics.py:out_of_line
python generate.py inputs/mazes --maze-heuristic inputs/heuristics.py:rows_only
"""


def out_of_line(state, goal):
    """The tiles outside their goal row, plus those outside their goal column. Each needs a move."""
    total = 0
    for row in range(len(state)):
        for column in range(len(state[0])):
            tile = state[row][column]
            if tile != 0:
                in_its_column = False
                for goal_row in goal:
                    in_its_column = in_its_column or goal_row[column] == tile
                total += (tile not in goal[row]) + (not in_its_column)
    return total


def rows_only(cell, goal):
    """Admissible wherever a step costs at least 1, but half blind."""
    return abs(cell[0] - goal[0])
