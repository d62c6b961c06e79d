"""A class: what it is set, what it hands in, and its marks. The core never imports this package."""
