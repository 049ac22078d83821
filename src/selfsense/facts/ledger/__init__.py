"""The ledger: what really happened, against which replies are held."""
