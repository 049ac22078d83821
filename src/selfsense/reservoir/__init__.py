"""The person's side. It reads git, the clock, its settings and when the person spoke."""
