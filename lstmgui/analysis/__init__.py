"""Experiments on models: comparing runs, and looking at what single units do."""
