"""A user's problem on the pages."""
