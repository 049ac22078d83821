"""The person's side. It reads git, the clock and its settings, and imports nothing from the agent's side."""
