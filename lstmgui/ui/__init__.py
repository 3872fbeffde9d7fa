"""The window. It shows and asks; the maths is in the layers below."""

import builtins

import PySide6.QtWidgets  # noqa: F401  (pyqtgraph binds to whichever Qt was imported first)

# PySide6 reads the source of every module imported after it, in case it asks for `__feature__`. None does.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
