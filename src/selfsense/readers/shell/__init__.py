"""Shell commands. Nothing here runs or expands one."""
