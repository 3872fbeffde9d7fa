"""Adding what the window shows to a lesson's file, as a step."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from lstmgui.analysis.neuron_choices import NeuronChoices
from lstmgui.data.writing import Writing
from lstmgui.equations.cell_file import keys_of
from lstmgui.equations.definition import Definition
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.lessons.loading import check_size, read_lesson, read_source
from lstmgui.lessons.scene import Recipe
from lstmgui.lessons.shapes import RunKeys, ShowKeys
from lstmgui.lessons.sources import STARTERS, Folder, starter
from lstmgui.lessons.staging import checked, named_recipe, usual_settings
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.what_if import Change, CutGradient, CutHandOver, HoldGate, PointAttention
from lstmgui.storage.atomic import write_atomically
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import SUFFIX, save_model
from lstmgui.training.run import Run

Table = dict[str, Any]


@dataclass(frozen=True)
class Shown:
    run: Run
    compared: tuple[Run, ...]
    view: Bookmark
    changes: tuple[Change, ...]
    writing: Writing
    neurons: NeuronChoices | None = None
    enlarged: str = ""  # the place whose panel fills the window


def add_step(path: Path, shown: Shown, report: Report = unwatched) -> tuple[int, list[Path]]:
    """The new step's number, and the models that had to be saved for it. A refusal leaves no trace."""
    folder = Folder(path.parent, report)
    number = 1
    source = read_source(path) if path.exists() else ""
    if source.strip():
        number += len(read_lesson(source, path.name, folder).steps)
    else:
        source = f"title = {_toml(path.stem)}\n"
    comparing = shown.view.workspace == "compare" and bool(shown.compared)
    runs = shown.compared if comparing else (shown.run,)
    for run in runs:
        if not run.material.complete:
            raise UserError(tr("A lesson needs this model's text. Open that first."))
        checked(Recipe.of(run))
    models: list[Path] = []

    def keys_for(run: Run) -> Table:
        if named := _named(run, folder, any_weights=comparing):
            return named
        names = (path.with_name(f"{path.stem}-{k}{SUFFIX}") for k in count(number))
        model = next(name for name in names if not (name.exists() or name.is_symlink()))
        save_model(model, run, include_text=True)
        models.append(model)
        return {"model": model.name}

    try:
        step: Table = {"title": tr("Step {number}", number=number), "text": tr("Say here what to notice.")}
        step["run"] = keys_for(runs[0])
        step |= _comparison(runs, keys_for) if comparing else _view(shown)
        if shown.enlarged:
            step |= {"point": shown.enlarged, "enlarge": True}
        source = _with_step(source, step)
        check_size(source.encode(), path.name)
        read_lesson(source, path.name, folder)
        write_atomically(path, source.encode())
    except BaseException:
        for model in models:
            model.unlink()
        raise
    return number, models


def _with_step(source: str, step: Table) -> str:
    added = "\n[[step]]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in step.items() if value)
    if not source.endswith("\n"):
        added = "\n" + added
    if "\r\n" in source:
        added = added.replace("\n", "\r\n")
    return source + added


def _named(run: Run, folder: Folder, any_weights: bool) -> Table | None:
    """The `run` of a step that gives this very run with no new file, if there is one."""
    material = run.material
    candidates = []
    assert material.corpus
    if material.corpus.source.origin in ("builtin", "task") and not material.held_out:
        corpus = material.text.name.removesuffix(".txt")
        usual = named_recipe(RunKeys(corpus=corpus), folder).material.text.reading
        reading = _differences(material.text.reading, usual, RunKeys.__struct_fields__)
        candidates.append({"corpus": corpus} | reading | _differences(run.settings, usual_settings(material)))
    saved = [({"corpus": name}, starter(name)) for name in STARTERS]
    saved += [({"model": name}, model) for name, model in folder.models.items()]
    candidates += [
        keys | _differences(run.settings, model.settings)
        for keys, model in saved
        if run.settings.keeps_weights_of(model.settings) and model.material.text == material.text
    ]
    for keys in candidates:
        made = named_recipe(RunKeys(**keys), folder).start()
        if _same_text(made, run) and (any_weights or _same_state(made, run)):
            return keys
    return None


def _same_text(one: Run, other: Run) -> bool:
    return one.material.has_same_data_as(other.material)


def _same_state(one: Run, other: Run) -> bool:
    a, b = (run.model.weights | run.state.carried for run in (one, other))
    same_place = (one.iteration, one.state.position) == (other.iteration, other.state.position)
    return same_place and all(np.array_equal(a[name], b[name]) for name in a)


def _comparison(runs: tuple[Run, ...], keys_for: Callable[[Run], Table]) -> Table:
    """Compared runs start from new weights, so their training becomes the step's task."""
    first = runs[0]
    compared = [
        _differences(run.settings, first.settings) if _same_text(run, first) else keys_for(run)
        for run in runs
    ]
    task = {"en": tr("Press **Train all**."), "train": first.iteration, "point": "compare.train"}
    return {
        "compare": compared,
        "point": "compare.loss",
        "task": task if first.iteration else None,
    }


def _view(shown: Shown) -> Table:
    view = shown.view
    usual = Bookmark(workspace="")
    keys = ShowKeys(**_differences(view, usual, ShowKeys.__struct_fields__))
    return {
        "show": {key: value for key, value in msgspec.to_builtins(keys).items() if value is not None},
        "generate": _differences(shown.writing, Writing()) if view.workspace == "generate" else None,
        "neurons": _differences(shown.neurons, NeuronChoices()) if shown.neurons else None,
        "what_if": _what_if(shown.changes, len(shown.run.model.network.recurrent_phases)),
    }


def _what_if(changes: tuple[Change, ...], phases: int) -> Table:
    table: Table = {}
    for change in changes:
        cut = "cut_encoder" if isinstance(change, CutGradient) and 0 <= change.phase < phases - 1 else "cut"
        if isinstance(change, HoldGate) and change.unit is change.t is None:
            table.setdefault("hold", {})[change.gate] = change.value
        elif isinstance(change, CutGradient) and cut not in table:
            table[cut] = change.t
        elif isinstance(change, CutHandOver):
            table["cut_hand_over"] = True
        elif isinstance(change, PointAttention) and "point" not in table:
            point = {"s": change.token, "t": change.t, "row": change.row}
            table["point"] = {key: value for key, value in point.items() if value is not None}
        else:
            raise UserError(
                tr(
                    "A lesson can hold whole gates, cut the gradient or the hand-over, and point the "
                    "attention, once each. Undo the other what-ifs first."
                )
            )
    return table


def _differences(record: object, usual: object, among: tuple[str, ...] | None = None) -> Table:
    changed = {name: value for name, value in vars(record).items() if value != getattr(usual, name, None)}
    return {name: value for name, value in changed.items() if among is None or name in among}


def _toml(value: object) -> str:
    """On one line, as the built-in lessons are written. TOML spells its plain values as JSON does."""
    if isinstance(value, Definition):
        value = keys_of(value)
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
