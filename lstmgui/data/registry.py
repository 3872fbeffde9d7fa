"""Finding the kinds of data. Each is imported only when it is needed."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lstmgui.data.kind import Kind

PACKAGE = "lstmgui.kinds"
USUAL_KIND = "text"  # of a file that no other kind recognises


@cache
def kind_names() -> tuple[str, ...]:
    """The packages that have a KIND, the usual one first."""
    packages = [module.name for module in pkgutil.iter_modules(import_module(PACKAGE).__path__)]
    names = [name for name in packages if find_spec(f"{PACKAGE}.{name}.kind")]
    return tuple(sorted(names, key=lambda name: (name != USUAL_KIND, name)))


@cache
def kind_named(name: str) -> "Kind":
    kind: Kind = import_module(f"{PACKAGE}.{name}.kind").KIND
    return kind


def usual_kind() -> "Kind":
    return kind_named(USUAL_KIND)


def all_kinds() -> Iterator["Kind"]:
    """Those that a file can be read as. One at a time, so that a search imports only as many as it has to."""
    return (kind for kind in map(kind_named, kind_names()) if kind.learns)


@cache
def kind_learnt_by(network: str) -> "Kind":
    """The first kind that this network learns from."""
    return next(kind for kind in map(kind_named, kind_names()) if kind.network == network)
