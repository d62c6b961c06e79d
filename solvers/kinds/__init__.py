"""A package for each kind of problem, the table that names them, and the reader that tells them apart."""
