"""Claude Code: its hook payloads, its transcripts, and the replies that it honours."""
