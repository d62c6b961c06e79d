# Sliding blocks: Klotski, and Rush Hour. A board is a string of its cells, row by row.
# python generate.py --problem inputs/problems/blocks.py:Klotski

EMPTY, WALL = ".", "#"
STEPS = {"up": (-1, 0), "left": (0, -1), "right": (0, 1), "down": (1, 0)}


class Blocks:
    """Each letter is a block. Bring the block A to its place."""

    def __init__(self, board, columns, goal):
        self.start, self.columns, self.goal = board, columns, goal  # the goal is A's first cell

    def is_goal(self, state):
        return state.index("A") == self.goal

    def slid(self, board, block, direction):
        """The board after one step; None if the block is in the way of something."""
        down, across = STEPS[direction]
        after = list(board.replace(block, EMPTY))
        for cell in range(board.index(block), board.rindex(block) + 1):
            if board[cell] == block:
                target = cell + down * self.columns + across
                is_inside = 0 <= target < len(board) and 0 <= cell % self.columns + across < self.columns
                if not is_inside or board[target] not in (EMPTY, block):
                    return None
                after[target] = block
        return "".join(after)

    def draw(self, state):
        """Rows of symbols are drawn as coloured tiles."""
        return [list(state[first : first + self.columns]) for first in range(0, len(state), self.columns)]


class Klotski(Blocks):
    """Bring the large block A down to the middle of the bottom edge. A move is one step of one block."""

    def __init__(self, board="BAAC BAAC DEEF DGHF I..J"):
        super().__init__(Board(board.replace(" ", "")), columns=4, goal=13)

    def successors(self, state):
        for block in sorted(set(state) - {EMPTY}):
            for direction in STEPS:
                if after := self.slid(state, block, direction):
                    yield f"{block} {direction}", Board(after), 1


class Board(str):
    """Blocks of one shape may swap places unnoticed, which leaves thousands of states in place of millions."""

    def __init__(self, cells):
        self.shapes = tuple(cell if cell in (EMPTY, "A") else cells.rindex(cell) - cells.index(cell) for cell in cells)

    def __eq__(self, other):
        return self.shapes == other.shapes

    def __hash__(self):
        return hash(self.shapes)


class RushHour(Blocks):
    """Drive the car A to the right edge. A car moves only along its length, and any distance is one move."""

    def __init__(self, board="BB...C D..E.C DAAE.C D..E.. F...GG F.HHH."):
        board = board.replace(" ", "").replace("o", EMPTY).replace("x", WALL)
        super().__init__(board, columns=6, goal=18 - board.count("A"))

    def successors(self, state):
        for car in sorted(set(state) - {EMPTY, WALL}):
            lies_across = car + car in state
            for direction in ("left", "right") if lies_across else ("up", "down"):
                board, distance = state, 0
                while board := self.slid(board, car, direction):
                    distance += 1
                    yield f"{car} {direction} {distance}", board, 1

    def heuristic(self, state):
        """Each car in A's way must move, and then A itself."""
        ahead = state[state.rindex("A") + 1 : 18]
        return len(set(ahead) - {EMPTY}) + 1 if ahead else 0
