"""Problems as a user would write them. The peers' environment imports this too, so it needs only Python."""

import random
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

State = tuple[int, ...]
Successors = Iterator[tuple[object, State, int]]


class Space:
    start: State
    goal: State

    def is_goal(self, state: State) -> bool:
        return state == self.goal

    def successors(self, state: State) -> Successors:
        raise NotImplementedError

    def heuristic(self, state: State) -> int:
        raise NotImplementedError


class Hanoi(Space):
    start, goal = (0,) * 10, (2,) * 10

    def successors(self, state: State) -> Successors:
        for source in set(state):
            disc = state.index(source)
            for target in range(3):
                if target != source and target not in state[:disc]:
                    yield (source, target), (*state[:disc], target, *state[disc + 1 :]), 1

    def heuristic(self, state: State) -> int:
        return len(state) - state.count(2)


class EightPuzzle(Space):
    start, goal = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)
    APART = tuple(tuple(abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for b in range(9)) for a in range(9))
    BESIDE = tuple(tuple(cell for cell, steps in enumerate(row) if steps == 1) for row in APART)

    def successors(self, state: State) -> Successors:
        blank = state.index(0)
        for cell in self.BESIDE[blank]:
            board = list(state)
            board[blank], board[cell] = board[cell], 0
            yield cell, tuple(board), 1

    def heuristic(self, state: State) -> int:
        return sum(self.APART[cell][tile - 1] for cell, tile in enumerate(state) if tile)


class Pancakes(Space):
    """With a weak heuristic: the gaps, but for those beside the three smallest."""

    start, goal = (3, 7, 1, 5, 8, 2, 6, 4), (1, 2, 3, 4, 5, 6, 7, 8)

    def successors(self, state: State) -> Successors:
        for count in range(2, len(state) + 1):
            yield count, state[count - 1 :: -1] + state[count:], 1

    def heuristic(self, state: State) -> int:
        return sum(abs(upper - lower) > 1 for upper, lower in pairwise((*state, 9)) if upper > 3 and lower > 3)


SPACES = {"ten-disc Hanoi": Hanoi(), "an 8-puzzle of 31 moves": EightPuzzle(), "eight pancakes": Pancakes()}


class FourPegs(Space):
    def __init__(self, discs: int = 10) -> None:
        self.start, self.goal = (0,) * discs, (3,) * discs

    def successors(self, state: State) -> Successors:
        for source in set(state):
            disc = state.index(source)
            for target in range(4):
                if target != source and target not in state[:disc]:
                    yield (source, target), (*state[:disc], target, *state[disc + 1 :]), 1


class FourPegsAsRows:
    def __init__(self, discs: int = 10) -> None:
        self.start = [0] * discs
        self.moves = [(source, target) for source in range(4) for target in range(4) if source != target]

    def apply(self, state: Any, move: int) -> int | None:
        source, target = self.moves[move]
        for disc in range(len(state)):
            if state[disc] == target:
                return None
            if state[disc] == source:
                state[disc] = target
                return 1
        return None

    def is_goal(self, state: Any) -> bool:
        disc = 0
        while disc < len(state) and state[disc] == 3:
            disc += 1
        return disc == len(state)


def gaps_in(stack: Any) -> int:
    gaps = 0 if stack[-1] == len(stack) else 1
    for place in range(1, len(stack)):
        if abs(stack[place] - stack[place - 1]) > 1:
            gaps += 1
    return gaps


class Stack(Space):
    """Thirty pancakes, with the gap heuristic."""

    def __init__(self, seed: int) -> None:
        self.goal = tuple(range(1, 31))
        self.start = tuple(random.Random(seed).sample(self.goal, 30))

    def successors(self, state: State) -> Successors:
        for count in range(2, len(state) + 1):
            yield count, state[count - 1 :: -1] + state[count:], 1

    def heuristic(self, state: State) -> int:
        return gaps_in(state)


class StackAsRows:
    def __init__(self, seed: int) -> None:
        self.start, self.moves = Stack(seed).start, range(2, 31)

    def apply(self, state: Any, move: int) -> int | None:
        for upper in range((move + 2) // 2):
            lower = move + 1 - upper
            state[upper], state[lower] = state[lower], state[upper]
        return 1

    def is_goal(self, state: Any) -> bool:
        return self.heuristic(state) == 0

    def heuristic(self, state: Any) -> int:
        return gaps_in(state)
