"""Pictures to mazes: which pixels are walls, where the maze is, and how large its cells are."""
