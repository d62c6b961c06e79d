# python generate.py --problem inputs/problems/jugs.py:Jugs
# echo problem Jugs big=5 small=3 want=4 | python generate.py --problem inputs/problems/jugs.py:Jugs


class Jugs:
    """Two jugs have no marks. Fill, empty and pour until the big one holds the wanted litres."""

    def __init__(self, big=4, small=3, want=2):
        self.big, self.small, self.want = big, small, want
        self.start = (0, 0)  # a state is the litres in the big jug and in the small one

    def is_goal(self, state):
        return state[0] == self.want

    def successors(self, state):
        """Each action, the state that it leads to, and its cost."""
        big, small = state
        there, back = min(big, self.small - small), min(small, self.big - big)
        if big < self.big:
            yield "fill big", (self.big, small), 1
        if small < self.small:
            yield "fill small", (big, self.small), 1
        if big:
            yield "empty big", (0, small), 1
        if small:
            yield "empty small", (big, 0), 1
        if there:
            yield "pour into small", (big - there, small + there), 1
        if back:
            yield "pour into big", (big + back, small - back), 1
