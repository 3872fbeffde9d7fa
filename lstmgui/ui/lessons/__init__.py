"""The lesson panel, and what drives the window for it."""
