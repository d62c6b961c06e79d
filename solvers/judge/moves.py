"""An answer on a grid: the moves as people and programs write them, and the usual ways to turn them wrongly."""

import re
from collections.abc import Iterator, Sequence

from solvers.judge.checker import BACKWARDS, IN_REVERSE, Checker, P, Unreadable
from solvers.runtime.errors import quoted
from solvers.search.directions import NAMES, backwards, spell, unspell
from solvers.search.records import State
from solvers.search.result import Run

_WORDS = {"UP": "U", "LEFT": "L", "RIGHT": "R", "DOWN": "D", "NORTH": "U", "WEST": "L", "EAST": "R", "SOUTH": "D"}
_WORD = re.compile("|".join(_WORDS))
_ARROWS = str.maketrans(dict(zip("↑←→↓↖↗↙↘", (f" {name} " for name in NAMES))))
_POINTS = str.maketrans("NWES", "ULRD")
_NUMBERS = bytes.maketrans(b"ULRD", bytes(range(4)))
_MOVES = {spelling: move for move, name in enumerate(NAMES) for spelling in (name, name[::-1])}
_TRANSPOSED = bytes.maketrans(bytes(range(8)), unspell("L U D R UL DL UR DR"))
_UPSIDE_DOWN = bytes.maketrans(bytes(range(8)), unspell("D L R U DL DR UL UR"))
_ONLY_PLACES, _EXAMINED = re.compile(r"[\W\d_]*"), 10_000
TRANSPOSED = "Rows are taken for columns."


def read_moves(answer: str, may_be_diagonal: bool) -> bytes:
    """Where diagonals may be meant, a word such as UL is one, unless other words are letters run together."""
    text = re.sub(r"-+>|=>|[⇒⟶➔➜]", " ", answer).upper()
    if re.search("[A-Z]", text):  # then an arrow only leads from one move to the next
        if re.search("[↑←↓↖↗↙↘]", text):
            raise Unreadable("it has both letters and arrows for moves. Give moves such as U L D R")
        text = text.replace("→", " ")
    text = text.translate(_ARROWS)
    text = (
        re.sub(r"\b(UP|DOWN|NORTH|SOUTH)[-_](?=(?:LEFT|RIGHT|WEST|EAST)\b)", r"\1", text) if may_be_diagonal else text
    )
    words = re.sub(r"[\s,;.'\"\[\](){}|/>-]+", " ", text).split()
    letters = {word: _letters(word) for word in dict.fromkeys(words)}
    if may_be_diagonal and all(spelling in _MOVES for spelling in letters.values()):
        return bytes(_MOVES[letters[word]] for word in words)
    return "".join(map(letters.__getitem__, words)).encode().translate(_NUMBERS)


def _letters(word: str) -> str:
    if not _WORD.sub("", word):
        return _WORD.sub(lambda direction: _WORDS[direction[0]], word)
    if not word.strip("ULRD") or not word.strip("NWES"):
        return word.translate(_POINTS)
    hint = ", not tiles or a count" if re.search(r"\d", word[:100]) else ""
    raise Unreadable(f"{quoted(word.lower() if len(word) > 1 else word)} is no move. Give moves such as U L D R{hint}")


def transposed(path: bytes) -> bytes:
    return path.translate(_TRANSPOSED)


def turned_wrongly(path: bytes) -> Iterator[tuple[str, bytes]]:
    yield BACKWARDS, backwards(path)
    yield IN_REVERSE, path[::-1]
    yield TRANSPOSED, transposed(path)
    yield "Up and down are swapped: row 0 is the top.", path.translate(_UPSIDE_DOWN)


class GridChecker(Checker[P]):
    """For a kind whose steps are bytes of directions."""

    def read(self, answer: str) -> bytes:
        """Moves; or the places that the path passes, with or without the start."""
        if not _ONLY_PLACES.fullmatch(answer[:_EXAMINED]) or not (names := self.names_in(answer))[1:]:
            return self.read_moves(answer)
        keys, state, actions = list(map(self.key, names)), self.problem.start, []
        first = self.key(self.place_of(state))
        if keys[-1] == first != keys[0]:
            raise Unreadable("its path is backwards. Give it from the start to the goal")
        for name, key in list(zip(names, keys))[keys[0] == first :]:
            ways = (way for way in self.problem.successors(state) if self.key(self.place_of(way[1])) == key)
            if not (way := next(ways, None)):
                raise Unreadable(
                    f"no move leads from {self.place_of(state)} to {name[:200]}. Give each step of the path"
                )
            actions.append(way[0])
            state = way[1]
        return unspell(" ".join(actions))

    def steps_from(self, actions: Sequence[str]) -> bytes:
        """A function may have its own names for the moves, such as North."""
        for place, name in enumerate(actions, 1):
            if name not in NAMES and _ONLY_PLACES.fullmatch(name):
                raise Unreadable(f"no move leads to step {place:,} of its path, {name[:200]}. Give each from the start")
        return b"".join(unspell(name) if name in NAMES else self.read_moves(name) for name in actions)

    def read_moves(self, answer: str) -> bytes:
        return read_moves(answer, may_be_diagonal=False)

    def place_of(self, state: State) -> str:
        return self.problem.label(self.problem.as_json(state))

    def names_in(self, text: str) -> list[str]:
        """Cells, as pairs of numbers."""
        numbers = re.findall(r"\d+", text)
        return [",".join(numbers[first : first + 2]) for first in range(0, len(numbers), 2)]

    def actions(self, steps: bytes) -> list[str]:
        return spell(steps).split()

    def steps_of(self, run: Run) -> bytes:
        return unspell(run.moves)
