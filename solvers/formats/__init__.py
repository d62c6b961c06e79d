"""Text or pixels in, problems out. One module a format."""
