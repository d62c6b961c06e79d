"""Graphs of named nodes, such as a road map."""
