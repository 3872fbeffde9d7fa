"""The Data workspace: from text to mini-batches."""
