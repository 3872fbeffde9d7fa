"""A printable exercise on one timestep, with its answers."""
