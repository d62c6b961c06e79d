"""Tells what a file holds, where that could be of several kinds: a board or a maze, a list or a grid."""
