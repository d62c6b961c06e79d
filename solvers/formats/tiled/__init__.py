"""The files of the Tiled editor."""
