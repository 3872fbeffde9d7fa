"""Printable exercises on a few timesteps, and their keys."""
