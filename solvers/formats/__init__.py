"""Bytes to text, tables and pixels, and the options of a line. Nothing here knows a kind of problem."""
