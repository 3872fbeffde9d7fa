"""Lets `from common... import ...`, as at the head of the book's files, work without the book's package."""

import sys
from functools import partialmethod
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

import numpy as np

from lstmgui.cellcheck.forms import FORMS
from lstmgui.cellcheck.textbook import TextbookCell
from lstmgui.nn.functions import sigmoid, softmax

SUPPLIED = {"np": np, "sigmoid": sigmoid, "softmax": softmax, "GPU": False}
_METHODS = {"__module__": "common", "forward": TextbookCell.forward, "backward": TextbookCell.backward}
# For a file that writes a time layer around the book's own cell.
CELLS = {
    name: type(name, (), _METHODS | {"__init__": partialmethod(TextbookCell.__init__, form, {})})
    for name, form in FORMS.items()
    if not form.over_time
}


class _StandIn(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] == "common" else None

    def exec_module(self, module: ModuleType) -> None:
        def absent(name: str) -> type:
            """It can be imported and inherited from, since the file's other classes may need that."""
            if name.startswith("__"):
                raise AttributeError(name)

            def refuse(self: object, *arguments: object, **keywords: object) -> None:
                raise ModuleNotFoundError(f"No module named {module.__name__!r}", name="common")

            return type(name, (), {"__init__": refuse, "__module__": module.__name__})

        supplied = SUPPLIED | CELLS if module.__name__ == "common.time_layers" else SUPPLIED
        vars(module).update(supplied, __all__=list(supplied), __getattr__=absent)


def install() -> None:
    """Last in line, so that the real package wins wherever it is found."""
    sys.meta_path.append(_StandIn())
