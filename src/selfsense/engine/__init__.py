"""The rules engine. It is pure: no clock, no files, no host names."""
