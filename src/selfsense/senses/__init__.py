"""The five senses: each one's score and checks."""
