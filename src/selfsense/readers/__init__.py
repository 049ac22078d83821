"""Readers of commands, output and prose. They keep no state and judge nothing."""
