"""Finding secrets, and masking them before anything is stored or shown."""
