"""Recorded sessions: `replay`, and the page that `report` writes."""
