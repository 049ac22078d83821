"""What is kept on disk about sessions. Nothing about the person is."""
