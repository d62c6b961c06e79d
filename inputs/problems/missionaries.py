# python generate.py --problem inputs/problems/missionaries.py:Missionaries


class Missionaries:
    """Ferry the missionaries and the cannibals across. On neither bank may cannibals outnumber missionaries."""

    def __init__(self, people=3, seats=2):
        self.people, self.seats = people, seats
        self.start = (people, people, "left")  # the missionaries and cannibals on the left bank, and the boat

    def is_goal(self, state):
        return state == (0, 0, "right")

    def successors(self, state):
        missionaries, cannibals, boat = state
        change, other_bank = (-1, "right") if boat == "left" else (1, "left")
        for m in range(self.seats + 1):
            for c in range(self.seats + 1 - m):
                left = missionaries + change * m, cannibals + change * c
                right = self.people - left[0], self.people - left[1]
                if m + c > 0 and is_safe(*left) and is_safe(*right):
                    yield f"{'M' * m}{'C' * c} {other_bank}", (*left, other_bank), 1

    def heuristic(self, state):
        """The boatloads that are still to go."""
        return -(-(state[0] + state[1]) // self.seats)

    def label(self, state):
        return f"{state[0]}M {state[1]}C {state[2]}"

    def draw(self, state):
        missionaries, cannibals, boat = state
        banks = [("M" * missionaries, "M" * (self.people - missionaries))]
        banks += [("C" * cannibals, "C" * (self.people - cannibals))]
        rivers = ["~~~~~~~~", "\\_/~~~~~" if boat == "left" else "~~~~~\\_/"]
        return [f"{left:>{self.people}} {river} {right}" for (left, right), river in zip(banks, rivers)]


def is_safe(missionaries, cannibals):
    return cannibals >= 0 and (missionaries == 0 or missionaries >= cannibals)
