"""The numbers in an operation's picture. ui/step/picture/ paints them."""
