"""What the hosts start. Thin, behind one error boundary, and on the standard library alone."""
