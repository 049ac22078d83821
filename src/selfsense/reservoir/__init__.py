"""The person's side. It reads git, the clock and its settings, and nothing of the agent's."""
