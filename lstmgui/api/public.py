"""What `import lstmgui` offers. Each verb parses its keywords, calls what the command calls, and returns."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from lstmgui.api import describing, evaluating, exporting, generating, tracing, training
from lstmgui.api.keywords import called_as, check_switch, path_named, required_data
from lstmgui.api.models import ModelInMemory
from lstmgui.api.options import add_include_text, add_output
from lstmgui.api.own_files import OwnFiles
from lstmgui.api.streams import json_values, note
from lstmgui.data.result import Result
from lstmgui.equations.definition import Definition
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.readers.source import Source
from lstmgui.storage.exports import history_arrays, trace_arrays
from lstmgui.storage.finding import changed_on_disk, missing_text, with_found_text
from lstmgui.storage.model_file import Saved, holds_only_copy, load_model, save_model
from lstmgui.storage.naming import source_named
from lstmgui.storage.stamp import stamp_of

if TYPE_CHECKING:
    import pandas as pd

FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "FilePath | pd.DataFrame | pd.Series"


class PublicRun:
    """A model, its data, and how far it has trained. `lstmgui.train` and `lstmgui.load` make one.

    Its public name is `lstmgui.Run`. Only `train` changes it, and the arrays that it gives are copies.
    """

    def __init__(self, saved: Saved) -> None:
        self._saved = saved
        self._files = OwnFiles()
        self.summary: dict[str, Any] = {}
        """What `lstmgui train --json` says of the latest training. It is empty for a run just loaded."""

    def __repr__(self) -> str:
        run = self._saved.run
        sizes = ", ".join(f"{name}={size}" for name, size in run.model.sizes.items())
        data = run.material.text.name
        return f"<lstmgui.Run: {run.model.cell.title} on {data}, {sizes}, iteration {run.iteration}>"

    @property
    def iteration(self) -> int:
        """How many iterations it has trained for."""
        return self._saved.run.iteration

    @property
    def weights(self) -> dict[str, Array]:
        """By their names in the model file, such as `cell.0.Wh`."""
        return {name: array.copy() for name, array in self._saved.run.model.weights.items()}

    @property
    def history(self) -> dict[str, Array]:
        """The columns of the history's CSV, such as `iteration` and `loss`. NaN is a value not measured."""
        return history_arrays(self._saved.run)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that its network has, such as `H` and `lr`, by the names of their options."""
        settings = self._saved.run.settings
        values = {each.name: getattr(settings, each.name) for each in fields(settings)}
        if isinstance(settings.cell, Definition):
            values["cell"] = settings.cell.title
        return {name: value for name, value in values.items() if settings.has(name)}

    @property
    def vocabulary(self) -> list[str]:
        """The token of each id. It is empty where the data is not made of tokens."""
        material = self._saved.run.material
        return list(material.vocabulary.tokens) if material.has_tokens else []

    def train(self, data: "Data | None" = None, *, progress: bool = True, **options: Any) -> dict[str, Any]:
        """Train on, as `lstmgui train --resume` does, and return the new `summary`.

        Without `data`, it goes on with its own. Ctrl+C finishes the iteration in hand, keeps all that was
        learnt, and then raises KeyboardInterrupt, so that a loop around this call ends too.
        """
        check_switch("progress", progress)
        with called_as("train", training.add_arguments_to_go_on, options, data) as arguments:
            arguments.corpus = arguments.corpus or self._own_source()
            self._keep(training.train(arguments, self._model, progress=progress))
        if self.summary["stopped"] == "interrupted":
            raise KeyboardInterrupt
        return self.summary

    def evaluate(self, data: Data, **options: Any) -> dict[str, Any]:
        """Score the model on `data`. Returns the JSON of `lstmgui eval`, such as `loss`."""
        with called_as("eval", evaluating.add_arguments, options, required_data(data)) as arguments:
            return _values_of(evaluating.evaluate(self._model, arguments))

    def generate(self, **options: Any) -> dict[str, Any]:
        """Continue a `prompt`, answer it, or forecast. Returns the JSON of `lstmgui generate`.

        For a text, the usual options are `prompt`, `length`, `temperature` and `seed`.
        """
        with called_as("generate", generating.add_arguments, options) as arguments:
            return _values_of(generating.generate(self._model, arguments))

    def trace(self, data: "Data | None" = None, **options: Any) -> dict[str, Array]:
        """Record the next iteration without applying it or, with `text=`, that input alone.

        Returns the arrays of `lstmgui trace`: gates and states such as `f` and `h`, each (N, T, H), their
        gradients such as `dh`, and the weights' gradients such as `grad.cell.0.Wh`.
        """
        with called_as("trace", tracing.add_arguments, options, data) as arguments:
            recorded, _ = tracing.trace(self._model, arguments)
            return {name: np.array(array) for name, array in trace_arrays(recorded).items()}

    def save(self, path: FilePath, *, force: bool = False, include_text: bool | None = None) -> None:
        """Write a model file. Without `force`, it replaces only a file that this run came from or wrote.

        The data is stored in it if `include_text` says so. By default it is stored where no file holds it,
        as with a DataFrame, and where it was stored before.
        """
        keywords = {"output": path_named("path", path), "force": force, "include_text": include_text}
        with called_as("train", _add_saving, keywords) as arguments:
            saved = replace(self._saved, includes_text=self._includes_text(arguments))
            self._files.check_replaceable(arguments, saved)
            save_model(arguments.output, saved.run, saved.includes_text, saved.bookmark)
            self._saved = saved
            self._files = self._files.adding(arguments.output, stamp_of(arguments.output), saved)

    def export(self, path: FilePath, *, force: bool = False) -> dict[str, Any]:
        """Write the weights for PyTorch, as `lstmgui export` does, and return its JSON."""
        keywords = {"output": path_named("path", path), "force": force}
        with called_as("export", exporting.add_arguments, keywords) as arguments:
            return _values_of(exporting.export(self._model, arguments))

    @property
    def _model(self) -> ModelInMemory:
        return ModelInMemory(self._saved, self._files.latest)

    def _own_source(self) -> Source:
        material = self._saved.run.material
        if material.corpus is None:
            message = tr(
                "This model came without its text, {name}. Give it as data, to load or to train.",
                name=material.text.name,
            )
            raise UserError(message)
        return material.corpus.source

    def _includes_text(self, arguments: Namespace) -> bool:
        if arguments.include_text is not None:
            return arguments.include_text
        run = self._saved.run
        return self._saved.includes_text or holds_only_copy(run) or changed_on_disk(run.material) is not None

    def _keep(self, trained: training.Trained) -> None:
        self._saved = trained.saved
        self.summary = json_values(trained.summary)
        if trained.not_written:
            note(str(trained.not_written))
        elif writer := trained.writer:
            self._files = self._files.adding(writer.path, writer.stamp, trained.saved)
        if trained.stopped == "interrupted":
            note(
                tr("Stopped after iteration {k}. The run keeps what it has learnt.", k=f"{self.iteration:,}")
            )
        elif trained.advice:
            note(trained.advice)


def train(data: Data, *, progress: bool = True, **options: Any) -> PublicRun:
    """Train a new model, as `lstmgui train` does, and return its run.

    `data` is a file or a folder, a name such as `builtin:stories-en` or `task:sums-3`, or a pandas DataFrame
    or Series. The options are the command's, with _ for -, such as `H=64`, `iterations=300`, `cell="gru"`
    and `stateful=False`. Ctrl+C ends the training early, and the run is returned as far as it has got.
    """
    check_switch("progress", progress)
    with called_as("train", training.add_arguments, options, required_data(data)) as arguments:
        trained = training.train(arguments, progress=progress)
        run = PublicRun(trained.saved)
        run._keep(trained)
        return run


def load(path: FilePath, data: "Data | None" = None) -> PublicRun:
    """Open a model file. Its data is looked for in the file, beside it and in the current folder.

    `data` is the model's own data, if that is somewhere else. Without it, a model can still generate.
    """
    file = Path(path_named("path", path))
    with called_as("load", describing.add_arguments, {}, data) as arguments:
        stamp = stamp_of(file)  # first: if the file changes meanwhile, `save` will notice
        saved = load_model(file, [Path.cwd()])
        if arguments.corpus:
            saved = replace(saved, run=with_found_text(saved.run, source_named(arguments.corpus)))
        if saved.text_problem and missing_text(saved.run.material):
            note(saved.text_problem)
    run = PublicRun(saved)
    run._files = run._files.adding(file, stamp, saved)
    return run


def describe(data: Data, **options: Any) -> dict[str, Any]:
    """Say how `train` would read `data`. Returns the JSON of `lstmgui corpus`."""
    with called_as("corpus", describing.add_arguments, options, required_data(data)) as arguments:
        return _values_of(describing.describe(arguments))


def _add_saving(parser: ArgumentParser) -> None:
    add_output(parser, "MODEL")
    add_include_text(parser)


def _values_of(result: Result) -> dict[str, Any]:
    for each in result.notes:
        note(each)
    return json_values(result.values)
