"""The Python interface. `import solvers` offers its names."""
