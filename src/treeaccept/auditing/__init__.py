"""A log with no tree: the checks that need none, the counts of what they found, and the summary."""
