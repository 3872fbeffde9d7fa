"""The Step workspace: one iteration, from the whole network down to a single number."""
