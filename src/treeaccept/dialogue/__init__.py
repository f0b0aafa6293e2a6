"""Turns to observations: what each shows, with no tree."""
