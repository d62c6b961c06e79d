"""The ways in which people write boards."""
