"""Bytes to tables. Separators, titles, headers and empty margins are settled here."""
