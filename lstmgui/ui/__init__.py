"""The window. It shows and asks; the maths is in the layers below."""

import PySide6.QtWidgets  # noqa: F401  (pyqtgraph binds to whichever Qt was imported first)
