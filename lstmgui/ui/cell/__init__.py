"""The workspace in which a cell is written."""
