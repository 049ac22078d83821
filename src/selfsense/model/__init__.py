"""What goes into the engine and what comes out, in terms that belong to no host."""
