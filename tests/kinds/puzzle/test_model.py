import itertools
import random
import re
from collections import Counter

import pytest

from solvers import make_puzzle
from solvers.kinds.puzzle.model import Puzzle, random_puzzle, usual_goal
from tests import reference


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)])
def test_parity_agrees_with_exhaustive_search(rows, columns):
    goal = tuple(random.Random(rows).sample(range(rows * columns), rows * columns))
    reachable = reference.board_distances(goal, columns)
    for board in itertools.permutations(goal):
        puzzle = Puzzle(rows, columns, board, goal)
        assert puzzle.solvable == (board in reachable)
        assert (puzzle.mended()[2] in reachable) != puzzle.solvable


def test_random_boards_are_uniform_over_the_solvable_ones():
    goal = (1, 2, 3, 0)
    counts = Counter(random_puzzle(2, 2, goal, seed).start for seed in range(6000))
    assert set(counts) == set(reference.board_distances(goal, 2))
    assert sum((count - 500) ** 2 / 500 for count in counts.values()) < 31.3  # chi-squared, 11 degrees, p = 0.001


def test_a_scramble_is_at_most_its_moves_from_the_goal():
    goal = usual_goal("blank-last", 2, 4)
    assert {reference.board_distances(goal, 4)[random_puzzle(2, 4, goal, seed, 5).start] for seed in range(50)} == {5}


def test_the_snail_winds_inwards():
    assert usual_goal("snail", 3, 3) == (1, 2, 3, 8, 0, 4, 7, 6, 5)
    assert usual_goal("snail", 3, 4) == (1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6)


def test_folder_names():
    assert make_puzzle("321504867", "123405678").directory == "321504867123405678"
    assert make_puzzle([3, 2, 1, 5, 0, 4, 8, 6, 7], ["123", "405", "678"]).directory == "321504867123405678"
    assert make_puzzle("4 5 0/1 2 3").directory == "2x3-450123123450"
    shapes = [(4, 9), (9, 4), (6, 6), (7, 7), (100, 100)]
    names = {random_puzzle(*shape, usual_goal("snail", *shape), seed).directory for shape in shapes for seed in (1, 2)}
    assert len(names) == 10 and all(re.fullmatch("[a-z0-9-]{1,80}", name) for name in names)
