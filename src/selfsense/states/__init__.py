"""The six cognitive states. Each `check` says how things stand now, or None if all is well."""
