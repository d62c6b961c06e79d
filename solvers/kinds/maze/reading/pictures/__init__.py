"""A picture as a maze."""
