"""Notices when an agent's session goes wrong, with no model call."""

__version__ = "0.4.0"
