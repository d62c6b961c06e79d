"""Tells which kind of problem a file or a line holds, and has that kind read it."""
