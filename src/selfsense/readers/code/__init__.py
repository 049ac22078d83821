"""Source files and changes to them."""
