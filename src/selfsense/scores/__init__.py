"""The five scores, and what only they and the quiet checks need."""
