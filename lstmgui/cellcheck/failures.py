"""Why a file could not be run, in words and with the learner's line."""

import ast
import linecache
import warnings
from dataclasses import dataclass
from pathlib import Path

from lstmgui.cellcheck.case import CLASSES, signature
from lstmgui.cellcheck.process import Event
from lstmgui.i18n import tr, tr_count


@dataclass(frozen=True)
class Failure:
    kind: str
    reason: str
    file: str
    line: int | None
    source: str

    def __str__(self) -> str:
        if self.line is None:
            return self.reason
        return tr("{file}, line {line}: {reason}", file=self.file, line=self.line, reason=self.reason)


def explain(event: Event, path: Path, time_limit: float) -> Failure:
    kind, places = event["kind"], event["places"]
    file, line = places[-1] if places else (str(path), None)
    linecache.checkcache(file)  # they edit it between checks
    method = _method(_nodes(path), event["class"], "backward" if event["part"] == "grads" else event["part"])
    reason = _reason(event, time_limit)
    if kind in ("exception", "count", "array") and method and (blank := _first_blank(method)):
        kind, file, line = "unfinished", str(path), blank
        reason = tr("This line is still to be filled in.")
    elif line is None and method:
        line = method.lineno
    elif kind == "time" and (loop := _loop_around(places)):
        file, line = next(place for place in reversed(places) if _loop_around([place]))
        reason += " " + tr("Does the loop that starts at line {line} ever end?", line=loop)
    source = linecache.getline(file, line).strip()[:200] if line else ""
    return Failure(kind, reason, Path(file).name, line, source)


def _reason(event: Event, time_limit: float) -> str:
    detail, part = event["detail"], event["part"]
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
        case "array":
            return tr("{name} is not an array of numbers of a usable size.", name=detail)
        case "count":
            names = ", ".join(signature(CLASSES[event["class"]])[part])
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
    if event["places"] or not event["class"]:
        return detail
    return f"{detail}. " + tr("The class must have the book's form: {form}.", form=_form(event["class"]))


def _form(name: str) -> str:
    names = {part: ", ".join(each) for part, each in signature(CLASSES[name]).items()}
    return (
        f"{name}({names['weights']}), forward({names['forward_takes']}), backward({names['backward_takes']})"
    )


def _nodes(path: Path) -> list[ast.AST]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(path.read_bytes())))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []


def _method(nodes: list[ast.AST], class_name: str, name: str) -> ast.stmt | None:
    """Or the class, if it has no such method."""
    found = [node for node in nodes if isinstance(node, ast.ClassDef) and node.name == class_name]
    if not found:
        return None
    return next((node for node in found[-1].body if getattr(node, "name", "") == name), found[-1])


def _first_blank(method: ast.stmt) -> int | None:
    """The starter files leave `name = ...` to be filled in."""
    for node in getattr(method, "body", []):
        if isinstance(node, ast.Assign) and getattr(node.value, "value", None) is Ellipsis:
            return node.lineno
    return None


def _loop_around(places: list[tuple[str, int]]) -> int | None:
    for file, line in reversed(places):
        loops = [node for node in _nodes(Path(file)) if isinstance(node, ast.While)]
        if starts := [loop.lineno for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)]:
            return min(starts)
    return None
