# python generate.py inputs/problems/vault --problem inputs/problems/vault.py:Vault \
#   --with "expect=solvable softlocks=none"

from typing import NamedTuple

STEPS = {"up": (-1, 0), "left": (0, -1), "right": (0, 1), "down": (1, 0)}


class State(NamedTuple):
    player: tuple
    crates: frozenset
    holes: frozenset
    is_open: bool


class Vault:
    """Walk from @ to the exit E. A crate $ that is pushed into a hole O fills it.
    Each step onto a switch ! opens the gates = if they are shut, and shuts them if they are open."""

    def __init__(self, grid):
        self.grid = grid
        (player,) = grid.cells("@")
        self.start = State(player, frozenset(grid.cells("$")), frozenset(grid.cells("O")), False)

    def is_goal(self, state):
        return "E" in self.grid[state.player]

    def is_solid(self, cell, state):
        here = self.grid[cell]
        return not here or "#" in here or ("=" in here and not state.is_open)

    def successors(self, state):
        row, column = state.player
        for name, (down, right) in STEPS.items():
            there, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
            crates, holes = state.crates, state.holes
            if self.is_solid(there, state) or there in holes:
                continue
            if there in crates:
                if self.is_solid(beyond, state) or beyond in crates:
                    continue
                crates, holes = (crates - {there}) | ({beyond} - holes), holes - {beyond}
            yield name, State(there, crates, holes, state.is_open != ("!" in self.grid[there])), 1

    def label(self, state):
        crates = " ".join(f"{row},{column}" for row, column in sorted(state.crates)) or "none"
        return "{},{}; crates {}; gates {}".format(*state.player, crates, "open" if state.is_open else "shut")

    def draw(self, state):
        rows = [[" "] * self.grid.columns for _ in range(self.grid.rows)]
        fixed = [(symbol, self.grid.cells(symbol)) for symbol in ("#E!" if state.is_open else "#E!=")]
        for symbol, cells in [*fixed, ("O", state.holes), ("$", state.crates), ("@", [state.player])]:
            for row, column in cells:
                rows[row][column] = symbol
        return rows
