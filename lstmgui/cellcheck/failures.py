"""Why a file could not be run, in words and with the learner's line."""

import ast
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from lstmgui.cellcheck.examination import Event
from lstmgui.cellcheck.forms import Form
from lstmgui.cellcheck.source import LearnerSource, read_source
from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count

WIDE_SPACE = "\u3000"
SHOWN_AS = "□"
_LOOK_ALIKES = {"‘": "'", "’": "'", "“": '"', "”": '"', "−": "-", "、": ",", "。": ".", "×": "*"}


@dataclass(frozen=True)
class Failure:
    kind: str
    reason: str
    file: str
    line: int | None = None
    source: str = ""
    cell: int | None = None  # of a notebook, within which the line is counted

    def __str__(self) -> str:
        if self.line is None:
            return self.reason
        where = line_name(self.cell, self.line)
        return tr("{file}, {line}: {reason}", file=self.file, line=where, reason=self.reason)


def line_name(cell: int | None, line: int) -> str:
    return tr("cell {cell}, line {line}", cell=cell, line=line) if cell else tr("line {line}", line=line)


def explain(event: Event, own: LearnerSource, form: Form | None, time_limit: float) -> Failure:
    kind = event["kind"]
    reason = _reason(event, form, time_limit)
    places = [(_source(file, own), line) for file, line in event["places"]]
    source, line = places[-1] if places else (own, None)
    method = _method(own, event["class"], "backward" if event["part"] in ("grads", "dh") else event["part"])
    if form and form.pair:
        method = own.functions.get(form.pair.function_names[_pass_of(event)])
    if kind == "params":
        method = _method(own, event["class"], "__init__")
    blank = _first_blank(method) if method and kind in ("exception", "count", "array") else None
    if blank:
        kind = "unfinished"
        source = own
        line = blank
        reason = tr("This line is still to be filled in.")
    elif line is None and method:
        line = method.lineno
    elif kind == "time":
        loops = [(*place, loop) for place in places if (loop := _loop_around(*place))]
        if loops:
            source, line, loop = loops[-1]
            start = source.place(loop)[1]
            reason += " " + tr("Does the loop that starts at line {line} ever end?", line=start)
    if line is None:
        return Failure(kind, reason, source.path.name)
    cell, line, text = source.place(line)
    stray = _stray_character(event["detail"], text, event["column"]) if kind == "syntax" else None
    if stray:
        reason = stray
        text = text.replace(WIDE_SPACE, SHOWN_AS)
    return Failure(kind, reason, source.path.name, line, text.strip()[:200], cell)


def _source(file: str, own: LearnerSource) -> LearnerSource:
    try:
        return own if file == str(own.path) else read_source(Path(file))
    except UserError:
        return LearnerSource(Path(file), ())


def _stray_character(message: str, text: str, column: int | None) -> str:
    """What a Japanese keyboard or a web page leaves in code, and an editor hardly shows."""
    named = re.search(r"U\+([0-9A-F]{4,6})", message)
    character = chr(int(named[1], 16)) if named else ""
    if WIDE_SPACE in text[: len(text) - len(text.lstrip())]:  # Python may blame the indentation
        character = WIDE_SPACE
        column = None
    if not character or character not in text:
        return ""
    if not column or text[column - 1 : column] != character:
        column = text.index(character) + 1
    if character == WIDE_SPACE:
        return tr(
            "There is a full-width space (U+3000) at column {column}. Replace that □ with ordinary spaces.",
            column=column,
        )
    if character == "\ufffd":
        return tr("This line is not in UTF-8. Save the file as UTF-8, and look for full-width characters.")
    plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return tr(
        "Python cannot read the character {name} at column {column}. Type “{plain}” in its place."
        if plain.isascii()
        else "Python cannot read the character {name} at column {column}. Remove it.",
        name=f"“{character}” (U+{ord(character):04X} {unicodedata.name(character, '')})",
        column=column,
        plain=plain,
    )


def _reason(event: Event, form: Form | None, time_limit: float) -> str:
    detail = event["detail"]
    part = event["part"]
    if form and form.pair and (reason := _of_function(event, form)):
        return reason
    match event["kind"]:
        case "syntax":
            return tr("Python cannot read this line. SyntaxError: {detail}", detail=detail)
        case "time":
            return tr("It was still running after {seconds} s, and was stopped.", seconds=f"{time_limit:g}")
        case "input" | "exit" as kind:
            cause = tr("It waits for typed input.") if kind == "input" else tr("It ends the program.")
            return cause + " " + tr('Move such lines under if __name__ == "__main__":')
        case "crash":
            return tr("Python stopped suddenly while running the file.")
        case "start":
            return tr("Python could not be started. {detail}", detail=detail)
        case "array" | "count" if part == "dh":
            return tr("After backward, self.dh must be the gradient of the h that the batch started from.")
        case "params":
            return tr("self.params must be the list [{names}], in the order of self.grads.", names=detail)
        case "array":
            return tr("{name} is not an array of numbers of a usable size.", name=detail)
        case "count" if form:
            names = ", ".join(form.names[part])
            if part == "grads":
                return tr("After backward, self.grads must be the list [{names}].", names=names)
            if not detail:
                return tr("{method} returns nothing. End it with: return {names}", method=part, names=names)
            return tr_count(
                "{method} must return {names}, but it returns {count} value.",
                "{method} must return {names}, but it returns {count} values.",
                int(detail),
                method=part,
                names=names,
            )
    if event["places"] or not form:
        return detail
    calls = form.filled_in("{name}({init_takes}), forward({forward_takes}), backward({backward_takes})")
    return f"{detail}. " + tr("The class must have the book's form: {form}.", form=calls)


def _pass_of(event: Event) -> str:
    """Of a pair of functions, the backward one also answers for `grads`."""
    return "forward" if event["part"] == "forward" else "backward"


def _of_function(event: Event, form: Form) -> str:
    """Empty where the words for a class serve."""
    assert form.pair
    part = _pass_of(event)
    function = form.pair.function_names[part]
    call = f"{function}({form.pair.takes[part]})"
    match event["kind"], event["detail"]:
        case "absent", _:
            return tr("{call} is still to be written.", call=call)
        case "count", _:
            return tr(
                "{function} must end with: return {names}", function=function, names=form.pair.gives[part]
            )
        case "key", name:
            return tr("The dictionary that {function} returns has no {name}.", function=function, name=name)
        case "array", name:
            return tr("{name} is not an array of numbers of a usable size.", name=form.their_name(name))
        case "shape", [name, actual, expected]:
            text = tr("{name} has the shape {actual}, but should have {expected}.")
            return text.format(name=name, actual=tuple(actual), expected=tuple(expected))
        case "exception", detail if not event["places"]:
            return f"{detail}. " + tr("The function is called as {call}.", call=call)
    return ""


def _method(source: LearnerSource, class_name: str, name: str) -> ast.stmt | None:
    """Or the class, if it has no such method."""
    found = [node for node in source.classes if node.name == class_name]
    if not found:
        return None
    return next((node for node in found[-1].body if getattr(node, "name", "") == name), found[-1])


def _first_blank(method: ast.stmt) -> int | None:
    """The starter files leave `name = ...` to be filled in."""
    lines = (node for node in ast.walk(method) if isinstance(node, ast.Assign))
    blanks = [line.lineno for line in lines if getattr(line.value, "value", None) is Ellipsis]
    return min(blanks) if blanks and isinstance(method, ast.FunctionDef) else None


def _loop_around(source: LearnerSource, line: int) -> int | None:
    loops = (node for node in source.nodes if isinstance(node, ast.While))
    return min((loop.lineno for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)), default=None)
