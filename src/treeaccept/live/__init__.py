"""Planning conversations and playing them: the only code that calls an assistant or a model."""
