"""Sequences that each have one label: texts or recordings."""
