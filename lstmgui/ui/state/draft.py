"""A cell as it stands in the editor, mistakes and all."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lstmgui.cell_file import EXAMPLES, example, lines_of
from lstmgui.i18n import tr
from lstmgui.nn.cells import Definition

if TYPE_CHECKING:
    from lstmgui.nn.cells.written.review import Review


@dataclass(frozen=True)
class Draft:
    definition: Definition
    kept: Definition | None  # what a file, a saved model or the app itself holds
    path: Path | None = None
    stamp: str | None = None  # of the file as this window last read or wrote it

    @classmethod
    def of(cls, cell: str | Definition) -> "Draft":
        """A built-in cell gets a title of its own, so that the copy is not taken for it."""
        definition = lines_of(cell)
        if isinstance(cell, str):
            twin = _review(definition).twin
            definition = replace(definition, title=tr("My {cell}", cell=(twin or definition).title))
        elif cell in map(example, EXAMPLES):
            definition = replace(definition, title=tr(definition.title))
        return cls(definition, definition)

    @property
    def usable(self) -> bool:
        return not _review(self.definition).mistakes

    @property
    def unsaved(self) -> bool:
        return self.definition != self.kept


def _review(definition: Definition) -> "Review":
    from lstmgui.nn.cells.written.review import review  # not at launch

    return review(definition)
