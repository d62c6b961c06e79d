"""Pruned IDA* skips only what is duplicated."""

import pytest

import solvers
from solvers.kinds.puzzle.pruning import duplicates
from tests.support import problem_of


def test_the_shortest_duplicates_are_the_moves_back_and_the_half_turns_round_a_block():
    found = ["".join("ULRD"[move] for move in one) for one in duplicates(4, 4, (0, 1, 2, 3), 6)]
    assert found[:4] == ["UD", "LR", "RL", "DU"] and "RULDRU" in found and "URDLUR" not in found
    assert {len(one) for one in found[4:]} == {6}


@pytest.mark.parametrize(("size", "rules"), [("3x3", ""), ("2x4", "order=DRLU"), ("4x2", ""), ("4x4", "")])
def test_it_finds_the_path_of_ida_with_fewer_nodes(size, rules):
    puzzles = [problem_of(f"puzzle random size={size} moves=36 seed={seed} {rules}") for seed in range(25)]
    plain, pruned = ([solvers.solve(one, name) for one in puzzles] for name in ("ida", "pruned-ida"))
    assert [(one.moves, True) for one in plain] == [(one.moves, one.optimal) for one in pruned]
    assert sum(one.generated for one in pruned) < 0.95 * sum(one.generated for one in plain)
