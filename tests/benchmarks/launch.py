"""Opens a window, and says so once it is painted. window.py times this from outside."""

import os
import sys


def bare():
    from PySide6.QtWidgets import QApplication  # noqa: I001  (pyqtgraph must come second)
    import pyqtgraph

    QApplication([])
    plot = pyqtgraph.PlotWidget()
    plot.plot([1, 3, 2])
    plot.showMaximized()
    return plot, lambda: True


def ours():
    from lstmgui.ui.app import open_window

    window = open_window(None, "en")
    return window, lambda: window.context.stepper.trace


def wait_until_painted(window, ready):
    from PySide6.QtWidgets import QApplication

    while not (window.windowHandle().isExposed() and ready()):
        QApplication.processEvents()
    QApplication.processEvents()
    QApplication.sync()


if __name__ == "__main__":
    wait_until_painted(*{"bare": bare, "ours": ours}[sys.argv[1]]())
    print("painted", flush=True)
    os._exit(0)
