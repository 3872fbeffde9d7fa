"""The error for a result that cannot even be compared."""


class Unusable(Exception):
    """What was returned is not what the form asks for. The arguments are a kind and a detail."""
