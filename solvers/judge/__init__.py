"""Judging what others wrote: programs, handed-in answers and heuristics."""
