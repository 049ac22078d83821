"""HARNESS.md, validated by the schema and compiled to JSON for the hooks."""
