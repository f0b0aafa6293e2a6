"""What a conversation was told, and whether a value comes from it."""
