"""Lessons as data: their format, and the measures that fill in and check what they say."""
