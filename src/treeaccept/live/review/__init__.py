"""Letting a model read what rules cannot, and checking what it says."""
