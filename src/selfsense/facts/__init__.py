"""What is known about a session. Each fact owns its fields and their reset. None of them judges."""
