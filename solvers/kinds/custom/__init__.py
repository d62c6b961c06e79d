"""A user's own state space, written in Python."""
