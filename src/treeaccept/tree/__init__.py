"""Trees and wordings: their schema, loading with lines, and the graph."""
