"""A cell as it stands in the editor, mistakes and all."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lstmgui.equations.cell_file import EXAMPLES, example, lines_of
from lstmgui.equations.definition import Definition
from lstmgui.i18n import tr
from lstmgui.storage.cell_text import CellText

if TYPE_CHECKING:
    from lstmgui.equations.review import Review

MOST_EARLIER = 100


@dataclass(frozen=True)
class Draft:
    text: CellText
    kept: CellText | None  # what a file, a saved model or the app itself holds
    path: Path | None = None
    stamp: str | None = None  # of the file as this window last read or wrote it
    # What stood there before lines were replaced, oldest first. A new editor makes its undo from these.
    earlier: tuple[CellText, ...] = ()

    @classmethod
    def of(cls, cell: str | Definition) -> "Draft":
        """A built-in cell gets a title of its own, so that the copy is not taken for it."""
        definition = lines_of(cell)
        if isinstance(cell, str):
            twin = _review(definition).twin
            definition = replace(definition, title=tr("My {cell}", cell=(twin or definition).title))
        elif cell in map(example, EXAMPLES):
            definition = replace(definition, title=tr(definition.title))
        return cls.untouched(definition)

    @classmethod
    def untouched(cls, definition: Definition) -> "Draft":
        return cls(CellText(definition), CellText(definition))

    @property
    def definition(self) -> Definition:
        return self.text.definition

    @property
    def usable(self) -> bool:
        return not _review(self.definition).mistakes

    @property
    def unsaved(self) -> bool:
        return self.kept is None or not self.text.says_the_same_as(self.kept)

    def remembering(self) -> "Draft":
        """With its present text among the earlier ones."""
        return replace(self, earlier=(*self.earlier, self.text)[-MOST_EARLIER:])

    def saved_in_model(self, cell: str | Definition) -> "Draft":
        """A model holds the cell that it uses, but not the comments on its states and weights."""
        if cell == self.definition and not self.text.commented_lines:
            return replace(self, kept=self.text)
        return self


def _review(definition: Definition) -> "Review":
    from lstmgui.equations.review import review  # not at launch

    return review(definition)
