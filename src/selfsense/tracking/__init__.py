"""Keeping the session up to date with each event. Nothing here judges; the rules do that."""
