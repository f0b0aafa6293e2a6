"""Typed data that the other packages hand to each other."""
