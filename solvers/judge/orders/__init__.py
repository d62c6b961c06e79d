"""Marks an order of expansion."""
