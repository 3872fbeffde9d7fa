"""What Step shows of an encoder and a decoder alone."""
