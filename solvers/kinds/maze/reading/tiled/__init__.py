"""A Tiled map as a maze."""
