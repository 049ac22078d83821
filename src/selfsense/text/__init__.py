"""Reading words, commands and output."""
