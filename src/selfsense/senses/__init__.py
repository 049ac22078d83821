"""The five proprioceptive senses. Each has a `score` for a reply, None when unknown, and a `check` like a state's."""
