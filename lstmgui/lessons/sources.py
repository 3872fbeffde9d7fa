"""The texts and models that a lesson may name: the app's own, and the files in the lesson's folder."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any

from lstmgui.data.builtin import BUILTIN, builtin_reading, builtin_source, own_source
from lstmgui.data.kind import Recognition
from lstmgui.data.material import Material, TextName
from lstmgui.data.recognition import recognised
from lstmgui.data.registry import usual_kind
from lstmgui.data.tasks import all_tasks, task_named, task_source
from lstmgui.errors import UserError
from lstmgui.flags import field_names
from lstmgui.i18n import tr
from lstmgui.locations import resource
from lstmgui.progress import Report, unwatched
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source, open_source, typed_source
from lstmgui.readers.tables.questions import Question, listed
from lstmgui.storage.finding import entry_of, missing_text, source_if_named
from lstmgui.storage.model_file import load_model, read_contents
from lstmgui.training.run import Run

Options = tuple[tuple[str, Any], ...]  # for reading, by name
# Trained models that stand in place of a corpus. The app opens with the storytellers.
STARTERS = ("starter", "starter-ja", "storyteller", "storyteller-ja")


@cache
def starter(name: str = STARTERS[0]) -> Run:
    return load_model(resource(f"{name}.lstm")).run


def reading_of_corpus(corpus: str) -> Reading:
    """For one of the app's own, by its name in a lesson."""
    if corpus in BUILTIN:
        return builtin_reading(corpus)
    task = task_named(corpus)
    return all_tasks()[task[0]].reading if task else usual_kind().reading()


def with_options(reading: Reading, options: Options) -> Reading:
    """A lesson may give the options of any kind. Each takes those that it has."""
    own = {name: value for name, value in options if name in field_names(type(reading))}
    return replace(reading, **own)


@lru_cache(maxsize=64)
def named_material(corpus: str, options: Options) -> Material:
    if corpus in BUILTIN:
        source = builtin_source(corpus)
    elif task := task_named(corpus):
        source = task_source(*task)
    else:
        tasks = (f"{name}-{task.default_size}" for name, task in all_tasks().items())
        names = ", ".join((*STARTERS, *BUILTIN, *tasks))
        raise UserError(
            tr("There is no corpus called {name}. Try one of: {names}.", name=corpus, names=names)
        )
    return Material.read(source, with_options(reading_of_corpus(corpus), options))


@lru_cache(maxsize=64)
def typed_material(text: str, options: Options) -> Material:
    source = typed_source(text)
    if dict(options).keys() & {"column", "pairs", "label_column"}:  # these say that it is no running text
        return _read(source, options)
    return Material.read(source, with_options(usual_kind().reading(), options))


def _read(source: Source, options: Options, report: Report = unwatched) -> Material:
    """A table of numbers is a series. What it leaves open, the lesson must say."""
    try:
        kind, recognition = recognised(source, dict(options), report)
        if recognition != Recognition.SURE:
            kind = usual_kind()
        return Material.read(source, with_options(kind.reading(), options), report=report)
    except Question as asked:
        remedy = tr("Give {key} in run: {choices}", key=asked.field, choices=listed(asked.choices))
        raise UserError(f"{asked.question} {remedy}") from None


class Folder:
    """A lesson comes from someone else, so it reads nothing but what was handed out with it."""

    def __init__(self, path: Path, report: Report = unwatched) -> None:
        self._path = path.resolve()
        self._report = report
        self._materials: dict[tuple[str, Options], Material] = {}
        self.models: dict[str, Run] = {}  # those read so far, by name

    def material(self, name: str, options: Options) -> Material:
        if (name, options) not in self._materials:
            self._materials[name, options] = _read(open_source(self.file(name)), options, self._report)
        return self._materials[name, options]

    def model(self, name: str) -> Run:
        if name not in self.models:
            path = self.file(name)
            contents = read_contents(path)

            def find(key: str, text: TextName) -> Source | None:
                size = entry_of(contents.description, key).get("size")
                files = (each for each in path.parent.iterdir() if each.is_file() and self._has(each))
                beside = (source_if_named(each, text, size) for each in files)
                return own_source(text.name, text.sha256) or next(filter(None, beside), None)

            saved = contents.with_texts(find, self._report)
            if text := missing_text(saved.run.material):
                lacking = tr("{name} needs its text, {text}. Put that beside it.", name=name, text=text)
                raise UserError(saved.text_problem or lacking)
            self.models[name] = saved.run
        return self.models[name]

    def file(self, name: str) -> Path:
        written = PureWindowsPath(name)  # knows both kinds of slash, and drives
        path = self._path.joinpath(*written.parts)
        if written.anchor or ".." in written.parts or not self._has(path):
            raise UserError(
                tr("{name} is not in the lesson's folder. Put the file itself there, and name it.", name=name)
            )
        if path.is_dir():  # the links among its files could lead anywhere
            raise UserError(tr("{name} is a folder. Name one file, or a zip of several.", name=name))
        return path

    def _has(self, path: Path) -> bool:
        """With every link followed."""
        try:
            return path.resolve(strict=True).is_relative_to(self._path)
        except (OSError, ValueError, RuntimeError):
            return False
