"""The verdict on a cell that is written as lines. Nothing is run, so no process is needed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lstmgui.cellcheck.verdict import SIGNS, Verdict
from lstmgui.equations.cell_file import load_cell, worded, zero_gain_notes
from lstmgui.equations.cells import cell_from
from lstmgui.equations.hints import hint
from lstmgui.equations.lines import EquationLine
from lstmgui.equations.review import Review, review
from lstmgui.equations.syntax import text_of
from lstmgui.i18n import tr


@dataclass(frozen=True, eq=False, kw_only=True)
class WrittenVerdict(Verdict):
    found: Review

    @property
    def _lines(self) -> list[EquationLine]:
        assert self.found.backward
        return self.found.backward.lines

    @property
    def _wrong(self) -> list[EquationLine]:
        return [line for line in self._lines if self.found.verdicts[line.number] == "wrong"]

    @property
    def outcome(self) -> str:
        return "wrong" if self._wrong else "right"

    @property
    def first_difference(self) -> str | None:
        return next((line.name for line in self._wrong), None)

    @property
    def cause(self) -> str:
        return self.notes[0] if self._wrong or not self._lines else ""

    @property
    def notes(self) -> list[str]:
        return [*self._on_backward, *zero_gain_notes(cell_from(self.found.definition))]

    @property
    def _on_backward(self) -> list[str]:
        """A hint for each wrong line, but not its answer."""
        if not self._lines:
            return [tr("The forward pass is sound. It has no backward pass, so one is derived.")]
        return [
            " ".join(
                (
                    tr("{part}, line {number}", part="backward", number=line.number) + ":",
                    tr("This is not the true {name}.", name=line.name),
                    *map(worded, hint(self.found, line.name)),
                )
            )
            for line in self._wrong
        ] or [tr("{cell}: every result is right.", cell=self.found.definition.title)]

    def as_json(self) -> dict[str, Any]:
        verdicts = self.found.verdicts
        lines = [
            {"line": each.number, "name": each.name, "verdict": verdicts[each.number]} for each in self._lines
        ]
        return super().as_json() | {"derived": not lines, "lines": lines}

    def as_text(self) -> str:
        signs = {number: SIGNS.get(verdict, " ") for number, verdict in self.found.verdicts.items()}
        listing = [
            f"{line.number:3} {signs[line.number]} {line.name} = {text_of(line.expression)}"
            for line in self._lines
            if line.expression
        ]
        return "\n".join([*listing, "", *self.notes]).lstrip("\n")


def check_written(path: Path) -> Verdict:
    return WrittenVerdict((), found=review(load_cell(path)))
