"""Reading one text or one call: shell lines, runners' output, diffs, requests and claims."""
