"""A list with one example to a line, such as names or titles."""
