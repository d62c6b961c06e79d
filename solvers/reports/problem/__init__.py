"""A searched problem's own pages."""
