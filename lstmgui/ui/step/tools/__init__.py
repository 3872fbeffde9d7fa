"""The panels below the cell, which open on demand."""
