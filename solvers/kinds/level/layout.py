"""A level as a baseline stores it, so that an edit can be shown cell by cell."""

from dataclasses import dataclass

from solvers.kinds.level.contents import Contents
from solvers.kinds.maze.model import Terrain
from solvers.kinds.mechanics import ROLES
from solvers.search.problem import SharedLayout
from solvers.search.result import Json

_BYTES_OF_A_PIECE = 20


@dataclass(frozen=True)
class Layout(SharedLayout):
    digest: str
    terrain: Terrain
    contents: Contents

    def _pieces(self) -> list[tuple[int, int, str]]:
        """Each cell of each, with what it is. A lock goes by its name, as an edit may change its number."""
        pieces = []
        for piece in (*self.contents.things, *self.contents.fixtures):
            which = f"{piece.name} {piece.needs}" if ROLES[piece.role].has_a_lock else piece.number
            pieces += [(row, column, f"{piece.role} {which}") for row, column in piece.cells]
        return pieces

    @property
    def byte_count(self) -> int:
        return self.terrain.byte_count + _BYTES_OF_A_PIECE * len(self.contents.cells_of(*ROLES))

    def to_json(self) -> Json:
        return {"digest": self.digest, "terrain": self.terrain.to_json(), "pieces": self._pieces()}
