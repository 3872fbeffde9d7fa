"""The views of a language model: the Generate page, and its samples."""
