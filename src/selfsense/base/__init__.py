"""Files, the operating system, and text that is safe to keep and to show."""
