"""Reading the person's rules from prose and from HARNESS.md, and holding them against calls."""
