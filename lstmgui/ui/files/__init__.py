"""Getting texts and models in and out of the window, without ever losing work."""
