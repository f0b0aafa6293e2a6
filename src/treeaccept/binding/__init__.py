"""Observations to nodes, edges and families, and what each turn should hold."""
