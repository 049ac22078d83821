"""What git and the disk say about the project. Nothing else on the agent's side runs git."""
