"""Moves are small numbers, in the order in which they are tried; a path is bytes of them."""

UP, LEFT, RIGHT, DOWN, UP_LEFT, UP_RIGHT, DOWN_LEFT, DOWN_RIGHT = range(8)
NO_MOVE = 8
REVERSE = 3  # move ^ REVERSE undoes move

NAMES = ("U", "L", "R", "D", "UL", "UR", "DL", "DR")
ROW_STEP = (-1, 0, 0, 1, -1, -1, 1, 1)
COLUMN_STEP = (0, -1, 1, 0, -1, 1, -1, 1)

_BY_NAME = {name: move for move, name in enumerate(NAMES)}
_REVERSED = bytes(move ^ REVERSE for move in range(256))


def spell(path: bytes) -> str:
    return " ".join([NAMES[move] for move in path])


def unspell(moves: str) -> bytes:
    return bytes([_BY_NAME[name] for name in moves.split()])


def backwards(path: bytes) -> bytes:
    """The path that undoes this one."""
    return path[::-1].translate(_REVERSED)


def cell_offsets(columns: int) -> tuple[int, ...]:
    """What each move adds to a cell's number, when cells are numbered in reading order."""
    return tuple(down * columns + across for down, across in zip(ROW_STEP, COLUMN_STEP))
