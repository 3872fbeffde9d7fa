"""What any card of a workspace can do: fill the window, and leave as a picture, a table or a GIF."""
