"""Events, findings, and what is known of a session."""
