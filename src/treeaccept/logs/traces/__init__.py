"""Spans, of whichever tracing tool, to conversations."""
