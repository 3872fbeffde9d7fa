"""A column of numbers over time, to be forecast."""
