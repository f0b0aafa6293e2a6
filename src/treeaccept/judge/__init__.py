"""Turns to a verdict. Nothing here reads, writes, prints or looks at a clock."""
