"""The ways in for a text: its preview, and the settings that it starts with."""
