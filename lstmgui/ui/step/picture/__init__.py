"""Paints the picture of an operation, whose numbers come from stepping/pictures/."""
