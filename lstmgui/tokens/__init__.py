"""From text to ids and back: cleaning, tokenizers, the vocabulary, and drawing the next token."""
