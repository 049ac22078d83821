"""The person's rules: their forms, reading them, and holding a call against them."""
