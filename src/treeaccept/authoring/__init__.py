"""Help with the files that people write: starters, drafts, lint and schemas."""
