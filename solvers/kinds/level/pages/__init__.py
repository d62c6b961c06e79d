"""A level on the pages."""
