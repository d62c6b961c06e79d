"""Inputs become jobs, workers run them, and the parent stores what they return."""
