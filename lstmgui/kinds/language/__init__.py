"""What the kinds that a language model learns have in common: running text, and lines."""
