"""Wiring selfsense into a host, and out again."""
