"""What the window shows, apart from any widget: it outlives a change of theme, zoom or language."""
