class UserError(Exception):
    """Something the user can put right. The message is translated, and names the cause and the remedy."""
