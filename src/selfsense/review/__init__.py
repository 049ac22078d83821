"""Asking the person's own model, and believing only what can be checked."""
