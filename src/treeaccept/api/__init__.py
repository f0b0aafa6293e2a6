"""The Python API, which the command line uses too. The top of the package exports it."""
