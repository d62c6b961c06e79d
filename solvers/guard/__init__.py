"""Checks against a baseline, changes.html, and the files for a CI service. Loaded only when an option asks for them."""
