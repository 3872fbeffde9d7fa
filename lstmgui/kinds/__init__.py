"""One package for each kind of data. Each has a module `kind` with its KIND, and imports no other kind.

`language` is not a kind: it holds what text and lines have in common.
"""
