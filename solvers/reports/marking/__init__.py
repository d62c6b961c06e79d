"""A class's marks and feedback."""
