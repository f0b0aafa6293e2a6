"""Findings to the matrix and the tasks."""
