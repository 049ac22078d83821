"""The table of checks, the pure step, the policy and the store; and a live hook's way through."""
