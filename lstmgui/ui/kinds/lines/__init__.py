"""How a list of lines is shown."""
