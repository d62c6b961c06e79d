"""The batch behind the tests of the pages: one problem of each sort, and a name made to break things."""

import io

import pypdf
import pytest

NAME = "</script><img src=x onerror=alert(1)> $x$ | [a](b)"
PUZZLE = "283164705123804765"
HARD = "321504867123405678"
FILES = {
    "=cmd.txt": "1203\n1023\n",
    "rooms.txt": "S..#.\n.#...\n...#E\n",
    "shut.txt": "S.#E\n..#.\n",
    "fences.txt": "+--+--+\n|S |G |\n+  +  +\n|     |\n+--+--+\n",
    "roads.txt": f'start S\ngoal G\nS -- A 1\nS -> "{NAME}" 1\nA -> G 5\n"{NAME}" -> G 2\nh A 7\nh S 1\n',
    "cellar.txt": "########\n#aS$.o.#\n#.#A####\n#v#..E.#\n########\n",
    "mine.py": "def _Doubled(state, goal):\n    return 2 * (state != goal)\n",
}
BATCH = f"""
283164705 123804765 expect=5
321540687 123405678 algorithms=bfs
puzzle random size=4x4 seed=2 moves=60 algorithms=bfs,ida,constructive expect=1
puzzle random size=12x12 algorithms=astar,constructive
puzzle "=cmd.txt" algorithms=bfs
maze rooms.txt name="{NAME}"
maze shut.txt algorithms=bfs
maze fences.txt algorithms=bfs
maze random size=20x30 generator=terrain moves=8 algorithms=astar
maze random size=601x601 algorithms=astar
graph roads.txt algorithms=bfs,dijkstra,astar,iddfs
maze random size=15x15 seed=2 generator=prim loops=0.3 name="Small maze"
321504867 123405678 algorithms=ida-pdb,greedy,iddfs,constructive
maze cellar.txt keys=a:A push=$:o one-way=arrows algorithms=bfs,astar
graph roads.txt goal=A,G visit=all name=Tour algorithms=astar
hunt games=40 bushes=40,60 rabbit=random,five-factor
maze "<b>missing</b>"
"""


def folder(site, prefix):
    return next(site.out.glob(f"{prefix}*")).name


def follow(link):
    """A click can return before the next page has loaded, and the browser cannot go back until it has."""
    page, left = link.page, link.page.url
    link.click()
    page.wait_for_url(lambda url: url != left)


def pages_of(page, paper="A4"):
    return pypdf.PdfReader(io.BytesIO(page.pdf(format=paper))).pages


# For what a page computes, which does not depend on how it was loaded.
at_one_address = pytest.mark.parametrize("address", ["file"], indirect=True)
