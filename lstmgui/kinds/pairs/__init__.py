"""Questions with their answers, for an encoder and a decoder."""
