"""Levels from mazes with mechanics, and from the files that hold several."""
