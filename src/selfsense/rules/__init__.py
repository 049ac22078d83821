"""House rules: their forms, loading and matching, and their check."""
