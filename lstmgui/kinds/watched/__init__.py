"""A recurrent module of someone's PyTorch model, recorded there and replayed here."""
