"""The words that the readers look for, one file for each language."""
