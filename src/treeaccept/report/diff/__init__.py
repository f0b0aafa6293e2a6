"""Comparing two matrices."""
