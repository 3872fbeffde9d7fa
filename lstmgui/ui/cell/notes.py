"""A review as notes beside the editor's lines, and the editor's small fields as parts of a definition."""

import re
from collections.abc import Sequence

from lstmgui.equations.cell_file import worded
from lstmgui.equations.definition import LONGEST_NAME, MOST_STATES
from lstmgui.equations.review import Review
from lstmgui.equations.shapes import shown
from lstmgui.equations.syntax import code_of, name_defined
from lstmgui.i18n import tr
from lstmgui.ui.cell.lines_edit import Note


def states_in(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,]+", code_of(text)))


def weights_in(text: str) -> dict[int, tuple[str, str]]:
    """By line number. A line is a name and a shape, with = or : between."""
    lines = enumerate((code_of(line).strip() for line in text.split("\n")), 1)
    found = ((number, re.match(r"([^\s=:]*)[\s=:]*(.*)", line, re.DOTALL)) for number, line in lines if line)
    return {number: (parts[1], parts[2].strip('"')) for number, parts in found if parts}


def fresh_name(found: Review, wanted: Sequence[str]) -> str:
    definition = found.definition
    lines = (name_defined(line) for line in definition.forward.split("\n"))
    taken = {*definition.states, *dict(definition.weights), *lines}
    return next(
        name for name in (*wanted, *(f"{wanted[0]}{k}" for k in range(len(taken) + 1))) if name not in taken
    )


def weight_notes(found: Review, numbers: Sequence[int]) -> dict[int, Note]:
    shapes = found.forward.shapes.named
    weights = zip(numbers, found.definition.weights, strict=True)
    notes = {number: Note(shown(shapes[name])) for number, (name, _) in weights if name in shapes}
    mistakes = (each for each in found.mistakes if each.part == "weights" and each.line)
    return notes | {numbers[each.line - 1]: Note("", "mistake", worded(each.remark)) for each in mistakes}


def line_notes(found: Review, part: str) -> dict[int, Note]:
    read = found.forward if part == "forward" else found.backward
    lines = read.lines if read else []
    verdicts = found.verdicts if part == "backward" else {}
    notes = {}
    for line in lines:
        verdict = verdicts.get(line.number, "")
        words = {
            "wrong": tr("This is not the true {name}.", name=line.name),
            "helper": tr("A step of your own: it is judged with the lines that use it."),
        }.get(verdict, "")
        shape = shown(line.shape) if line.shape else ""
        notes[line.number] = Note(shape, "" if verdict == "helper" else verdict, words)
    mistakes = (each for each in found.mistakes if each.part == part and each.line)
    return notes | {each.line: Note("", "mistake", worded(each.remark), each.span) for each in mistakes}


def signatures(states: Sequence[str]) -> tuple[str, str]:
    """What the forward and the backward pass are given, and must give."""

    def each(pattern: str) -> str:
        return ", ".join(pattern.format(state[:LONGEST_NAME]) for state in states[:MOST_STATES])

    return (
        tr("From {given} to {wanted}.", given=f"x, {each('{}_prev')}", wanted=each("{}")),
        tr(
            "From {given} to {wanted} and each weight's gradient.",
            given=f"dh_out, {each('d{}_future')}",
            wanted=f"dx, {each('d{}_prev')}",
        ),
    )
