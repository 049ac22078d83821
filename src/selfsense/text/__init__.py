"""Reading words, commands and output. String methods only: `re` is slow to load and can be made to backtrack."""
