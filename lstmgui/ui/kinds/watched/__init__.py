"""A watched pass in the window."""
