"""Ways to look at live and recorded sessions."""
