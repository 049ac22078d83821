"""What the ledger can prove against a reply, for `false-claim`."""
