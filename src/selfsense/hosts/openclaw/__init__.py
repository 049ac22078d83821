"""OpenClaw: what its bridge forwards, and its exported sessions."""
