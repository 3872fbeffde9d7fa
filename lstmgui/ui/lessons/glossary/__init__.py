"""The list of symbols and their other names."""
