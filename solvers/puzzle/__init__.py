"""Sliding puzzles: the model, its heuristics and its own algorithms."""
