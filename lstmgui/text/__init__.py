"""Reading, cleaning and tokenising text, and cutting it into batches. Knows no model."""
