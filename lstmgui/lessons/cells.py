"""The written cells that a lesson names: its own `[cells.NAME]` tables, examples, and files beside it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from lstmgui.equations import cell_file
from lstmgui.equations.cells import CELLS
from lstmgui.equations.definition import Definition
from lstmgui.lessons.languages import chosen
from lstmgui.lessons.sources import Folder
from lstmgui.validation import blaming, unknown

# Those of the lesson that is being read, whose formulas may name their lines.
named_so_far: ContextVar[tuple[Definition, ...]] = ContextVar("cells", default=())


class LessonCells:
    def __init__(self, tables: Mapping[str, Any], language: str, folder: Folder) -> None:
        self._folder = folder
        self.own = dict[str, Definition]()
        for name, table in tables.items():
            with blaming(f"cells.{name}"):
                self.own[name] = cell_file.checked(cell_file.definition_from(chosen(table, language)))

    @contextmanager
    def reading(self) -> Iterator[None]:
        before = named_so_far.set(tuple(self.own.values()))
        try:
            yield
        finally:
            named_so_far.reset(before)

    def resolved(self, keys: Any, key: str = "") -> Any:
        """A step, with each `cell` in it as Settings holds it."""
        if isinstance(keys, list):
            return [self.resolved(each, f"{key}[{k}]") for k, each in enumerate(keys, 1)]
        if not isinstance(keys, dict):
            return keys
        with blaming(key):
            return {name: self._resolved_value(key, name, value) for name, value in keys.items()}

    def _resolved_value(self, table: str, name: str, value: Any) -> Any:
        if name == "cell" or (table, name) == ("task", "edit"):
            return self._cell(value, name)
        if name in ("run", "compare", "task", "settings"):
            return self.resolved(value, name)
        return value

    def _cell(self, named: Any, key: str) -> Any:
        with blaming(key):
            if isinstance(named, dict):
                cell: Any = cell_file.checked(cell_file.definition_from(named))
            elif not isinstance(named, str):
                return named
            elif named.lower().endswith(cell_file.SUFFIX):
                cell = cell_file.load_cell(self._folder.file(named))
            elif named in (known := (*self.own, *CELLS, *cell_file.EXAMPLES)):
                cell = self.own.get(named) or cell_file.cell_named(named)
            else:
                raise unknown(named, known)
        if isinstance(cell, Definition):
            named_so_far.set((*named_so_far.get(), cell))
        return cell
