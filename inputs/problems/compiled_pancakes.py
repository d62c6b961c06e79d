# python generate.py --problem inputs/problems/compiled_pancakes.py:Stack --algorithms ida --assume admissible

import random


class Stack:
    """Sort a stack of pancakes, with the smallest on top. A move flips any number of them from the top."""

    def __init__(self, size=30, seed=1):
        self.start = random.Random(seed).sample(range(1, size + 1), size)  # a row of numbers, the top one first
        self.moves = [f"flip {count}" for count in range(2, size + 1)]

    # These three are compiled. `state` is an array of numbers, and `move` is a place in self.moves.

    def apply(self, state, move):
        upper, lower = 0, move + 1
        while upper < lower:
            state[upper], state[lower] = state[lower], state[upper]
            upper, lower = upper + 1, lower - 1
        return 1  # the cost

    def is_goal(self, state):
        return self.heuristic(state) == 0

    def heuristic(self, state):
        """Neighbours whose sizes are not next to each other. A flip parts only one pair; the plate counts too."""
        gaps = 0 if state[-1] == len(state) else 1
        for place in range(1, len(state)):
            if abs(state[place] - state[place - 1]) > 1:
                gaps += 1
        return gaps

    def draw(self, state):
        return [("▄" * (2 * size + 1)).center(2 * len(state) + 1) for size in state]
