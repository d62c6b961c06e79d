"""The class page, feedback, and the grades as files."""
