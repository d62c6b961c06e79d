"""Follows files and lines, and has each kind read its own. It imports no kind."""
