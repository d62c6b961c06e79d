"""Tables to mazes: what each symbol means, by the user's options or else by the table's structure."""
