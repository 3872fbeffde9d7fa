"""Puts a file's classes through the trials. It tells what happened, and judges nothing."""

import inspect
import sys
import traceback
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from lstmgui.cellcheck.bench import Bench
from lstmgui.cellcheck.forms import FORMS, FUNCTION_FORMS, Form
from lstmgui.cellcheck.loading import is_the_books, load
from lstmgui.cellcheck.own_gradients import agrees_with_own_forward
from lstmgui.cellcheck.source import LearnerSource
from lstmgui.cellcheck.trials import trials_of
from lstmgui.cellcheck.unusable import Unusable

Event = dict[str, Any]


class AskedForInput(BaseException):
    pass


class Examination:
    def __init__(self, source: LearnerSource) -> None:
        self._source = source
        self._path = source.path
        self._class = ""
        self._trial = 0
        self._bench: Bench | None = None

    def events(self, module: ModuleType) -> Iterator[Event]:
        try:
            missing = load(self._source, module)
        except BaseException as error:
            yield self._error(error)
            return
        defined = vars(module)
        known = {name: defined[name] for name in FORMS if callable(defined.get(name))}
        # One imported from the book's package would pass in place of theirs.
        theirs = {name: made for name, made in known.items() if self._is_their_class(made)}
        forms = {name: _form_of(name, made) for name, made in theirs.items()}
        used = [base.__name__ for made in theirs.values() for base in inspect.getmro(made)]
        imported = [name for name in known if name not in theirs]
        for name, form in FUNCTION_FORMS.items():
            assert form.pair
            functions = {part: defined.get(function) for part, function in form.pair.function_names.items()}
            if any(map(callable, functions.values())):
                theirs[name] = partial(form.pair.as_class, functions)
                forms[name] = form
        yield {
            "event": "classes",
            "weights": {name: len(form.weights) for name, form in forms.items()},
            "used": used,
            "imported": imported,
            "missing": missing,
        }
        for self._class, made in theirs.items():
            try:
                yield from self._exercise(forms[self._class], made)
            except GeneratorExit:
                raise
            except BaseException as error:
                yield self._error(error)

    def _exercise(self, form: Form, made: Any) -> Iterator[Event]:
        for self._trial, trial in enumerate(trials_of(form)):
            if trial.suits(made):
                self._bench = trial.bench(form, made)
                about = {"class": self._class, "trial": self._trial}
                yield {"event": "trial", **about}
                for result in trial.script(self._bench):
                    yield {"event": "result", **about, **result._asdict()}
        absent = [name for name in ("set_state", "reset_state") if form.over_time and not hasattr(made, name)]
        agreeing = None if form.over_time else agrees_with_own_forward(form, made)
        yield {"event": "finished", "class": self._class, "absent": absent, "own_forward": agreeing}

    def _is_their_class(self, made: Any) -> bool:
        if not isinstance(made, type) or is_the_books(made):
            return False
        written = (base for base in made.__mro__ if vars(base).keys() & {"forward", "backward"})
        if is_the_books(next(written, made)):  # it only inherits the book's
            return False
        file = getattr(sys.modules.get(made.__module__), "__file__", None) or ""
        return made.__module__ == "your_cell" or self._is_theirs(file)

    def _is_theirs(self, file: str) -> bool:
        path = Path(file)
        near = path.is_relative_to(self._path.parent) and "site-packages" not in path.parts
        ours = (Path(__file__).parents[1], Path(sys.base_prefix, "lib"))
        return path == self._path or (near and not any(map(path.is_relative_to, ours)))

    def _error(self, error: BaseException) -> Event:
        kind = "exception"
        detail = f"{type(error).__name__}: {error}".removesuffix(": ")[:500]
        if isinstance(error, Unusable):
            kind, detail = error.args
        elif isinstance(error, SyntaxError):
            kind = "syntax"
            detail = error.msg
        elif isinstance(error, SystemExit | AskedForInput):
            kind = "exit" if isinstance(error, SystemExit) else "input"
        event = self.failure(kind, detail, traceback.walk_tb(error.__traceback__))
        if isinstance(error, SyntaxError):
            event["places"].append((error.filename or str(self._path), error.lineno or 1))
            event["column"] = error.offset
        return event

    def failure(self, kind: str, detail: object, frames: Iterable[tuple[FrameType, int]]) -> Event:
        places = [(frame.f_code.co_filename, line or frame.f_code.co_firstlineno) for frame, line in frames]
        return {
            "event": "failure",
            "class": self._class,
            "trial": self._trial,
            "stage": self._bench.stage if self._bench else "",
            "part": self._bench.part if self._bench else "",
            "kind": kind,
            "detail": detail,
            "places": [(file, line) for file, line in places if self._is_theirs(file)][-20:],
        }


def _form_of(name: str, made: Any) -> Form:
    """Early versions of the book's code have a GRU without a bias."""
    form = FORMS[name]
    if form.cell == "GRU" and inspect.isfunction(made.__init__):
        takes = [each for each in inspect.signature(made).parameters if each != "stateful"]
        if [each.lower() for each in takes] == ["wx", "wh"]:
            return form.without_bias()
    return form
