"""A puzzle on the pages."""
