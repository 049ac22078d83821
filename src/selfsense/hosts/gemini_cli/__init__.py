"""Gemini CLI: JSON hooks under names of its own, and a transcript that rewrites its records."""
