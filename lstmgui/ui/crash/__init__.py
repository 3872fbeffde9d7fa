"""When the app itself is at fault."""
