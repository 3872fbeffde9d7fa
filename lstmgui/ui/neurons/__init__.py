"""The Neurons workspace: what single units do as the model reads a text."""
