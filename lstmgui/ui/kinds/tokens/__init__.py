"""The views that all data made of tokens has: its preview, and the Data page."""
