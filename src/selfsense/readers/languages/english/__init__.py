"""English, by topic. Words are separated by spaces, and phrases by commas; both lack apostrophes.

The lists are plain text, so that a hook pays only for those that it splits.
"""
