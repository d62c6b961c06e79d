# echo problem Hanoi discs=4 | python generate.py --problem inputs/problems/hanoi.py:Hanoi

PEGS = "ABC"


class Hanoi:
    """Move the tower from peg A to peg C, one disc at a time. No disc may lie on a smaller one."""

    def __init__(self, discs=3):
        self.start, self.goal = "A" * discs, "C" * discs  # each disc's peg, the smallest first

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for source in PEGS:
            disc = state.find(source)  # the top one
            for target in PEGS:
                if disc >= 0 and target != source and target not in state[:disc]:
                    yield f"{source} to {target}", state[:disc] + target + state[disc + 1 :], 1

    def heuristic(self, state):
        """The discs that are not on the last peg."""
        return len(state) - state.count("C")

    def draw(self, state):
        width = 2 * len(state) + 3
        towers = [["█" * (2 * disc + 3) for disc, on in enumerate(state) if on == peg] for peg in PEGS]
        towers = [["│"] * (len(state) + 1 - len(tower)) + tower + [peg] for tower, peg in zip(towers, PEGS)]
        return ["".join(part.center(width) for part in level) for level in zip(*towers)]
