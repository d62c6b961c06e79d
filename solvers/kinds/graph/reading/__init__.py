"""The forms in which people keep graphs."""
