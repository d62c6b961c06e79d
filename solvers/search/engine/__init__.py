"""The compiled searches: the loops, their frontiers, and the Python that drives them."""
