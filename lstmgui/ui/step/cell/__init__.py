"""The opened cell."""
