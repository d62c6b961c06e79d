"""Bytes in, problems out: a container gives a table, a legend gives it meaning, and `ends` makes the problem."""
