"""Data by the name that a command gives it: a path, builtin:NAME or task:NAME."""

from dataclasses import replace
from pathlib import Path

from lstmgui.data.builtin import BUILTIN, builtin_source
from lstmgui.data.tasks import all_tasks, task_named, task_source
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.source import Source, open_source
from lstmgui.storage.model_file import is_model_file


def source_named(name: str | Source) -> Source:
    if isinstance(name, Source):  # from Python, and already in memory
        return name
    scheme, colon, key = name.partition(":")
    if colon and scheme == "builtin":
        if key in BUILTIN:
            return builtin_source(key)
        known = [f"builtin:{key}" for key in BUILTIN]
    elif colon and scheme == "task":
        if task := task_named(key):
            return task_source(*task)
        known = [f"task:{key}-{each.sizes[0]}…{each.sizes[-1]}" for key, each in all_tasks().items()]
    elif is_model_file(Path(name)):
        raise UserError(
            tr("{name} is a model, where a text is needed. Check the order of the files.", name=name)
        )
    else:
        return open_source(name)
    raise UserError(tr("There is no corpus {name}. Choose from: {known}.", name=name, known=", ".join(known)))


def source_with_answers(name: str | Source, answers: str | Source | None) -> Source:
    source = source_named(name)
    return replace(source, answers=source_named(answers)) if answers else source
