"""Handouts and their keys."""
