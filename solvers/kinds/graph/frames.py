"""A trace as the frames of a replay on a drawn graph."""

from collections.abc import Mapping

from solvers.search.records import Frame, State, Trace

MOST_FRAMES, FRONTIER_REPLAYED = 500, 100


def frames_of(trace: Trace, numbers: Mapping[State, int]) -> list[Frame]:
    nodes, frames = trace["nodes"], []
    for step in trace["steps"]:
        lineage = [step["node"]]
        while (parent := nodes[lineage[-1]]["parent"]) is not None:
            lineage.append(parent)
        taken, deepens = nodes[step["node"]], "bound" in step
        path = [numbers[nodes[node]["state"]] for node in lineage[::-1]]
        frontier = [] if deepens else [numbers[nodes[node]["state"]] for node in step["frontier"]]
        frames.append(
            Frame(path=path, frontier=frontier, restarts=deepens and len(path) == 1, g=taken["g"], h=taken["h"])
        )
    return frames
