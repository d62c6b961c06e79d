"""Runs a maze's search again, this time noting when it reached and expanded each cell."""

from collections.abc import Callable

import numpy as np

from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.replay import NEVER, block_side, pack_replay, pack_values
from solvers.runtime.compiled import Array
from solvers.search.engine.driver import Setup
from solvers.search.engine.solver import graph_search_for, path_search_for
from solvers.search.engine.tally import PAUSED
from solvers.search.engine.trace import Words
from solvers.search.records import PackedReplay
from solvers.search.result import Run

_LONG_SLICE = 1 << 16
Estimates = Callable[[Array], Array]  # of these cells


def replay_of(terrain: Terrain, run: Run, setup: Setup, words: Words, estimates: Estimates) -> PackedReplay:
    budget = max(run.generated, 1) + (run.status != "limit")
    if run.entry.search.stores_states:
        return _of_a_graph_search(terrain, run, setup, budget, estimates)
    search = path_search_for(run)(run.entry, setup, words, budget, logs=True)
    while search.advance(_LONG_SLICE) == PAUSED:
        pass
    cells = np.flatnonzero(search.visits.firsts["moment"])
    visits = search.visits.firsts[cells]
    moments = np.minimum(visits["moment"], NEVER - 1)
    packed = pack_replay(terrain, cells, moments - 1, moments)
    if block_side(terrain) == 1:
        pack_values(packed, terrain, visits["cost"], estimates(cells), [np.empty(0)] * 3, None)
    return packed


def _of_a_graph_search(terrain: Terrain, run: Run, setup: Setup, budget: int, estimates: Estimates) -> PackedReplay:
    """It also keeps each g that it replaces."""
    is_by_cell = block_side(terrain) == 1
    search = graph_search_for(run)(run.entry, setup, budget, revisions=run.generated if is_by_cell else 0)
    search.run_to_its_end()
    tree, taken = search.tree, int(search.tally.counts.expanded)
    nodes = np.flatnonzero(tree.flags["mark"])
    cells, revisions = search.states_of(nodes), tree.log.revisions[1:][: tree.log.revisions[0].node]
    if not np.array_equal(cells, nodes):  # where a cell is met many times, the first is shown
        nodes = nodes[np.argsort(tree.log.reached_at[nodes], kind="stable")]
        cells, first = np.unique(search.states_of(nodes), return_index=True)
        nodes = nodes[first]
        revisions = revisions[np.isin(revisions["node"], nodes)]
    expanded_at = np.zeros(terrain.rows * terrain.columns, np.int32)
    expanded_at[search.states_of(tree.log.order[taken:0:-1])] = np.arange(taken, 0, -1)  # the first time comes last
    packed = pack_replay(terrain, cells, tree.log.reached_at[nodes], expanded_at[cells])
    if is_by_cell:
        revised = [search.states_of(revisions["node"]), revisions["moment"], revisions["cost"]]
        pack_values(
            packed, terrain, tree.costs[nodes], estimates(cells.astype(np.int64)), revised, search.sides_of(nodes)
        )
    return packed
