"""A batch that is printed for a class, or that marks one."""
