# echo "problem Pancakes stack=(4,7,1,6,2,5,3)" | python generate.py --problem inputs/problems/pancakes.py:Pancakes

from itertools import pairwise


class Pancakes:
    """Sort the stack, with the smallest on top. A move flips any number of pancakes from the top."""

    def __init__(self, stack=(3, 6, 1, 5, 2, 4)):
        self.start, self.goal = tuple(stack), tuple(sorted(stack))  # sizes from 1 up, the top one first

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for count in range(2, len(state) + 1):
            yield f"flip {count}", state[count - 1 :: -1] + state[count:], 1

    # Each method named heuristic_NAME is a heuristic, as in astar-gap.

    def heuristic_gap(self, state):
        """Neighbours whose sizes are not next to each other. A flip parts only one pair; the plate counts too."""
        return sum(abs(upper - lower) > 1 for upper, lower in pairwise((*state, len(state) + 1)))

    def heuristic_unsorted(self, state):
        """Too high, as one flip may put many in place. The audit finds that out."""
        return sum(size != wanted for size, wanted in zip(state, self.goal))

    def draw(self, state):
        return [("▄" * (2 * size + 1)).center(2 * len(state) + 1) for size in state]
