"""The commands, each with the text that it prints."""
