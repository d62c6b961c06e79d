"""What the kinds of problem share: search loops, frontiers, limits and results."""
