"""The coding agents that selfsense plugs into. Each is a folder, and a row in `table.py`."""
