"""The texts and models that a lesson may name: the app's own, and the files in the lesson's folder."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.locations import resource
from lstmgui.progress import Report, unwatched
from lstmgui.storage.finding import entry_of, missing_text, source_if_named
from lstmgui.storage.model_file import load_model, read_contents
from lstmgui.text.builtin import BUILTIN, builtin_source, own_source
from lstmgui.text.corpus import Reading
from lstmgui.text.series import holds_series
from lstmgui.text.source import Source, open_source, typed_source
from lstmgui.text.tables.questions import Question, listed
from lstmgui.text.tasks import TASKS, task_named, task_source
from lstmgui.training.material import Material, TextName
from lstmgui.training.run import Run

STARTERS = ("starter", "starter-ja")  # in place of a corpus: the trained models that the app opens with


@cache
def starter(name: str = STARTERS[0]) -> Run:
    return load_model(resource(f"{name}.lstm")).run


def usual_reading(corpus: str) -> Reading:
    if task := task_named(corpus):
        return TASKS[task[0]].reading
    return BUILTIN[corpus].reading if corpus in BUILTIN else Reading()


@lru_cache(maxsize=64)
def named_material(corpus: str, reading: Reading) -> Material:
    if corpus in BUILTIN:
        source = builtin_source(corpus)
    elif task := task_named(corpus):
        source = task_source(*task)
    else:
        tasks = (f"{name}-{kind.default_size}" for name, kind in TASKS.items())
        names = ", ".join((*STARTERS, *BUILTIN, *tasks))
        raise UserError(
            tr("There is no corpus called {name}. Try one of: {names}.", name=corpus, names=names)
        )
    return Material.read(source, reading)


@lru_cache(maxsize=64)
def typed_material(text: str, reading: Reading) -> Material:
    source = typed_source(text)
    return _read(source, reading) if reading.column else Material.read(source, reading)


def _read(source: Source, reading: Reading, report: Report = unwatched) -> Material:
    """A table of numbers is a series. What it leaves open, the lesson must say."""
    try:
        reading = replace(reading, series=holds_series(source, reading, report))
        return Material.read(source, reading, report=report)
    except Question as asked:
        remedy = tr("Give {key} in run: {choices}", key=asked.field, choices=listed(asked.choices))
        raise UserError(f"{asked.question} {remedy}") from None


class Folder:
    """A lesson comes from someone else, so it reads nothing but what was handed out with it."""

    def __init__(self, path: Path, report: Report = unwatched) -> None:
        self._path, self._report = path.resolve(), report
        self._materials: dict[tuple[str, Reading], Material] = {}
        self.models: dict[str, Run] = {}  # those read so far, by name

    def material(self, name: str, reading: Reading) -> Material:
        if (name, reading) not in self._materials:
            self._materials[name, reading] = _read(open_source(self.file(name)), reading, self._report)
        return self._materials[name, reading]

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
