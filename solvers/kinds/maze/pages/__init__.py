"""A maze on the pages."""
