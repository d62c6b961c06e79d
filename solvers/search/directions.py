"""Moves are small numbers, in the order in which they are tried; a path is bytes of them."""

UP, LEFT, RIGHT, DOWN, UP_LEFT, UP_RIGHT, DOWN_LEFT, DOWN_RIGHT = range(8)
NO_MOVE = 8
REVERSE = 3  # move ^ REVERSE undoes move

NAMES = ("U", "L", "R", "D", "UL", "UR", "DL", "DR")
ROW_STEP = (-1, 0, 0, 1, -1, -1, 1, 1)
COLUMN_STEP = (0, -1, 1, 0, -1, 1, -1, 1)

_LETTERS = [
    bytes.maketrans(bytes(range(8)), "".join(name.ljust(2, "\0")[place] for name in NAMES).encode()) for place in (0, 1)
]
_NUMBERS = bytes.maketrans("".join(NAMES[:4]).encode(), bytes(range(4)))
_REVERSED = bytes(move ^ REVERSE for move in range(256))


def spell(path: bytes) -> str:
    """By whole arrays, as a path may have millions of moves."""
    text = bytearray(b" ") * (3 * len(path))
    text[::3], text[1::3] = (path.translate(letters) for letters in _LETTERS)
    return text.translate(None, b"\0")[:-1].decode()


def unspell(moves: str) -> bytes:
    text = moves.encode()
    for move in range(UP_LEFT, NO_MOVE):
        text = text.replace(NAMES[move].encode(), bytes([move]))
    return text.translate(_NUMBERS, b" ")


def backwards(path: bytes) -> bytes:
    """The path that undoes this one."""
    return path[::-1].translate(_REVERSED)


def cell_offsets(columns: int) -> tuple[int, ...]:
    """What each move adds to a cell's number, when cells are numbered in reading order."""
    return tuple(down * columns + across for down, across in zip(ROW_STEP, COLUMN_STEP))
