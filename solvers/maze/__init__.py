"""Grid mazes: the model, its heuristics, generators and jump point search."""
