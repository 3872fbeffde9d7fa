"""Generate, for a model that answers questions."""
