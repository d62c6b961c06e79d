"""The solver and the pages of any problem that has only the plain face. It is searched as a graph that grows."""
