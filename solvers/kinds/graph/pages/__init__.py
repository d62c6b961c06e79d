"""A graph on the pages."""
