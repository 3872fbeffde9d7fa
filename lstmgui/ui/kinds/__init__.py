"""One package for each kind of data. Each has a module `views` with its VIEWS, and imports no other kind.

`tokens` and `language` are not kinds: they hold what several have in common.
"""
