"""Authored files to models, with the file and the line in every error."""
