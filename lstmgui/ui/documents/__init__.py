"""Opening, saving, closing and recovering the open models."""
