"""A known mistake: other right-hand sides for some of the textbook's lines."""

from dataclasses import dataclass, field

from lstmgui.cellcheck.textbook import Lines
from lstmgui.i18n import tr


@dataclass(frozen=True, eq=False)
class ClassicMistake:
    key: str
    text: str
    lines: Lines  # in a cell, the first is where to look in the stepper
    values: dict[str, str] = field(default_factory=dict)
    in_loop: str = ""  # for a mistake of a time layer, the operation to look at

    @property
    def operation(self) -> str:
        return self.in_loop or next(iter(self.lines))

    @property
    def explanation(self) -> str:
        return tr(self.text, **self.values)


def variants(text: str, key: str, *each: Lines, in_loop: str = "") -> list[ClassicMistake]:
    return [ClassicMistake(key, text, lines, in_loop=in_loop) for lines in each]
