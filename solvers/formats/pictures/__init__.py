"""Which pixels of a picture are ink, where its figure is, and how large its cells are."""
