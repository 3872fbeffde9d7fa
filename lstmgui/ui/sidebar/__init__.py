"""The column of settings."""
