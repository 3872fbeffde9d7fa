"""A debugger for backpropagation through time."""
