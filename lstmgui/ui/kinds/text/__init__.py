"""How running text is shown."""
