"""Logs of requests to a model, which may repeat the history and have side calls among them, to conversations."""
