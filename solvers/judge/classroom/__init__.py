"""A class: its roster, its questions, and what it hands in."""
