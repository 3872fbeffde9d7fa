"""Running text, read as one stream of tokens."""
