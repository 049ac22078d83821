"""The six cognitive states, and their ways out."""
