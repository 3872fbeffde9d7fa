"""How questions and their answers are shown."""
