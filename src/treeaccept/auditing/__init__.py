"""A run with no trees: the survey of the whole log that comes first, and the audit's view of the tally."""
