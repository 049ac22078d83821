"""What the person and the agent write."""
