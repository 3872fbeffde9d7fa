"""The run: its settings, its loop, its history, and the process that it trains in."""
