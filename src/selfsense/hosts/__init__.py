"""Payloads, transcripts and replies of each host: the only place that knows their names."""
