"""A review as notes beside the editor's lines, and the editor's small fields as parts of a definition."""

import re
from collections.abc import Sequence

from lstmgui.equations.cell_file import worded
from lstmgui.equations.definition import LONGEST_NAME, MOST_STATES, start_value
from lstmgui.equations.review import Review
from lstmgui.equations.shapes import shown
from lstmgui.equations.syntax import code_of, name_defined
from lstmgui.i18n import tr
from lstmgui.ui.cell.lines_edit import Note

# As in "gain = H, start 1". A colon may stand for the =.
_WEIGHT_LINE = re.compile(
    r"(?P<name>[^\s=:]*)[\s=:]*(?P<shape>.*?)(?:,? *\bstart\b[\s=:]*(?P<start>.*))?", re.DOTALL
)


def states_in(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,]+", code_of(text)))


def weights_in(text: str) -> dict[int, tuple[str, str]]:
    """Each name with its shape, by line number."""
    return {number: (line["name"], line["shape"].strip('"')) for number, line in _weight_lines(text).items()}


def starts_in(text: str) -> tuple[tuple[str, str], ...]:
    said = (line for line in _weight_lines(text).values() if line["start"] is not None)
    return tuple((line["name"], str(start_value(line["start"].strip('"')))) for line in said)


def _weight_lines(text: str) -> dict[int, re.Match[str]]:
    found = {}
    for number, line in enumerate(text.split("\n"), 1):
        code = code_of(line).strip()
        if code and (parts := _WEIGHT_LINE.fullmatch(code)):
            found[number] = parts
    return found


def zero_gain_words(found: Review) -> str:
    if not found.zero_gains:
        return ""
    name = found.zero_gains[0]
    line = f"{name} = {dict(found.definition.weights)[name]}, start 1"
    return tr("{name} starts at 0, so at first no gradient gets past it. Write: {line}", name=name, line=line)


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
