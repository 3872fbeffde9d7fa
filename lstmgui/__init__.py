"""A debugger for backpropagation through time.

    run = lstmgui.train("builtin:stories-en", H=64, iterations=300)
    run.generate(prompt="The fox")["text"]
    run.trace(text="The fox")["f"]
    lstmgui.show(run)

Importing it loads neither Qt nor PyTorch. docs/python.md is the manual.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lstmgui.errors import UserError

if TYPE_CHECKING:
    from lstmgui.api.public import PublicRun as Run
    from lstmgui.api.public import describe, load, train
    from lstmgui.api.showing import show
    from lstmgui.kinds.watched.watch import Watched, watch

__all__ = ["Run", "UserError", "Watched", "describe", "load", "show", "train", "watch"]

# Each is imported at its first use, since the window and every command also start by importing this file.
_HOMES = {
    "Run": ("lstmgui.api.public", "PublicRun"),
    "Watched": ("lstmgui.kinds.watched.watch", "Watched"),
    "describe": ("lstmgui.api.public", "describe"),
    "load": ("lstmgui.api.public", "load"),
    "show": ("lstmgui.api.showing", "show"),
    "train": ("lstmgui.api.public", "train"),
    "watch": ("lstmgui.kinds.watched.watch", "watch"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'lstmgui' has no attribute {name!r}")
        module, attribute = _HOMES[name]
        return getattr(import_module(module), attribute)


def __dir__() -> list[str]:
    return list(__all__)
