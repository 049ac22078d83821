"""The coding agents that selfsense plugs into. Each is one folder that meets `protocol.Host`."""
