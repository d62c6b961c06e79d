"""Results in; pages, charts and GIFs out, as bytes by file name."""
