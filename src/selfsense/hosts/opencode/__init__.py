"""opencode: a JavaScript plugin forwards its events, and its sessions are in a database."""
