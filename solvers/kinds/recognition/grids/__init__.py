"""Rows of symbols, which may be boards or a maze: their separators, titles, sizes and margins."""
