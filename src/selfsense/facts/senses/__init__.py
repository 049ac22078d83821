"""The five senses. Each has a `score` for a reply, which is None when it cannot be known."""
