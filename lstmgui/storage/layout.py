"""A run as named tensors and a JSON description, and back. docs/file-format.md describes both."""

import dataclasses
import typing
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_VOCABULARY
from lstmgui.nn.cells import CELLS, SOUND_CELLS
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, weight_shapes
from lstmgui.nn.update import Moments
from lstmgui.storage.tensor_file import Damaged
from lstmgui.text.corpus import Reading
from lstmgui.text.tokenizers import TOKENIZERS
from lstmgui.text.vocabulary import Vocabulary
from lstmgui.training.history import History, held_out_history, training_history
from lstmgui.training.material import Material, TextName
from lstmgui.training.run import Run, RunState
from lstmgui.training.settings import Settings

FORMAT = 1
MAX_COUNT = 2**53  # of iterations or positions: history keeps them as float64
MAY_BE_UNMEASURED = ("loss", "accuracy")

Tensors = Mapping[str, Array]
Description = Mapping[str, Any]
Record = TypeVar("Record")


class NonFinite(Exception):
    """The message is the tensor's name."""


def tensors_of(run: Run) -> dict[str, Array]:
    state = run.state
    groups = {
        "": state.model.weights,
        "adam.m.": state.moments.m,
        "adam.v.": state.moments.v,
        "state.0.": state.carried,
    }
    tensors = {prefix + name: tensor for prefix, group in groups.items() for name, tensor in group.items()}
    for name, tensor in tensors.items():
        _check_finite(name, tensor)  # such a file would replace a good one, and never open
    return tensors | {"history.train": state.history.rows, "history.held_out": state.held_out.rows}


def description_of(run: Run) -> dict[str, Any]:
    material, state = run.material, run.state
    return {
        "format": FORMAT,
        "settings": dataclasses.asdict(run.settings),
        "tokenizer": material.tokenizer,
        "text": _describe_text(material.text),
        "held_out_text": material.held_out_text and _describe_text(material.held_out_text),
        "iteration": state.iteration,
        "position": state.position,
        "text_since": state.text_since,
        "adam_steps": state.moments.steps,
        "random": state.random,
        "vocabulary": list(material.vocabulary.tokens),
    }


def _describe_text(text: TextName) -> dict[str, Any]:
    return {"name": text.name, "sha256": text.sha256, "reading": dataclasses.asdict(text.reading)}


def run_of(tensors: Tensors, description: Description) -> Run:
    """The run, without its text. Raises Damaged or NonFinite unless every part agrees with the others."""
    vocabulary = _vocabulary(description)
    if any(name.startswith("cell.") and not name.startswith("cell.0.") for name in tensors):
        raise Damaged(tr("it has more than one layer"))
    if description.keys().isdisjoint(("settings", "text", "held_out_text")):
        return _run_around_weights(tensors, vocabulary, description)
    settings = _checked(record(Settings, description, "settings"))
    model = _model(tensors, settings, len(vocabulary))
    has_second_text = description.get("held_out_text") is not None
    material = Material(
        vocabulary,
        _text_name(description, "text"),
        held_out_text=_text_name(description, "held_out_text") if has_second_text else None,
    )
    if description.get("tokenizer") != material.tokenizer:
        raise wrong("tokenizer")
    iteration = _count(description, "iteration")
    state = RunState(
        model,
        _moments(tensors, model, _count(description, "adam_steps")),
        {
            name: _tensor(tensors, f"state.0.{name}", (settings.N, settings.H), settings.dtype)
            for name in model.cell.states
        },
        _table(tensors, "history.train", training_history(list(model.weights)), iteration),
        _table(tensors, "history.held_out", held_out_history(), iteration),
        _random_state(description),
        iteration,
        _count(description, "position"),
        min(_count(description, "text_since"), iteration) if "text_since" in description else 0,
    )
    return Run(settings, material, state)


def record(kind: type[Record], description: Description, key: str) -> Record:
    """A dataclass from a JSON object. Unknown fields are ignored, and absent ones get their defaults."""
    given, values = _entry(description, key, dict), {}
    for name, hint in typing.get_type_hints(kind).items():
        if name in given:
            allowed = (int, float) if hint is float else typing.get_args(hint) or (hint,)
            if type(given[name]) not in allowed:
                raise wrong(f"{key}.{name}")
            values[name] = given[name]
    return kind(**values)


def wrong(key: str) -> Damaged:
    return Damaged(tr("its entry {key} is missing or wrong", key=key))


def _entry(description: Description, key: str, kind: type) -> Any:
    if type(description.get(key)) is not kind:
        raise wrong(key)
    return description[key]


def _count(description: Description, key: str) -> int:
    if not 0 <= _entry(description, key, int) < MAX_COUNT:
        raise wrong(key)
    return description[key]


def _checked(settings: Settings) -> Settings:
    try:
        settings.check()
    except (UserError, OverflowError) as error:
        raise Damaged(tr("its settings are not allowed ({problem})", problem=error)) from error
    return settings


def _vocabulary(description: Description) -> Vocabulary:
    tokens = _entry(description, "vocabulary", list)
    if len(tokens) > MAX_VOCABULARY:
        raise Damaged(tr("its vocabulary is over the limit of {most} tokens", most=f"{MAX_VOCABULARY:,}"))
    if not tokens or not all(type(token) is str for token in tokens) or len(set(tokens)) < len(tokens):
        raise wrong("vocabulary")
    return Vocabulary(tokens)


def _text_name(description: Description, key: str) -> TextName:
    text = _entry(description, key, dict)
    reading = record(Reading, text, "reading")
    if reading.tokenizer not in TOKENIZERS:
        raise wrong("tokenizer")
    return TextName(_entry(text, "name", str), _entry(text, "sha256", str), reading)


def _random_state(description: Description) -> dict[str, Any]:
    generator = np.random.PCG64(0)
    try:
        generator.state = description["random"]
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise wrong("random") from error
    return dict(generator.state)


def _shaped(tensors: Tensors, name: str, shape: tuple[int, ...], dtype: str) -> Array:
    if name not in tensors:
        raise Damaged(tr("the tensor {tensor} is missing", tensor=name))
    tensor = tensors[name]
    if (tensor.shape, tensor.dtype) != (shape, dtype):
        raise Damaged(
            tr(
                "the tensor {tensor} has shape {found}, but its settings and vocabulary need {expected}",
                tensor=name,
                found=f"{tensor.shape} {tensor.dtype}",
                expected=f"{shape} {dtype}",
            )
        )
    return tensor


def _check_finite(name: str, tensor: Array) -> Array:
    if not np.isfinite(tensor).all():
        raise NonFinite(name)
    return tensor


def _tensor(tensors: Tensors, name: str, shape: tuple[int, ...], dtype: str) -> Array:
    return _check_finite(name, _shaped(tensors, name, shape, dtype))


def _model(tensors: Tensors, settings: Settings, V: int) -> Model:
    shapes = weight_shapes(CELLS[settings.cell], V, settings.E, settings.H)
    return Model(
        settings.cell, {name: _tensor(tensors, name, shapes[name], settings.dtype) for name in shapes}
    )


def _moments(tensors: Tensors, model: Model, steps: int) -> Moments:
    if not steps:
        return Moments()
    m, v = (
        {name: _tensor(tensors, prefix + name, W.shape, W.dtype.name) for name, W in model.weights.items()}
        for prefix in ("adam.m.", "adam.v.")
    )
    if any((square < 0).any() for square in v.values()):
        raise wrong("adam.v")
    return Moments(steps, m, v)


def _table(tensors: Tensors, name: str, empty: History, iteration: int) -> History:
    count = tensors[name].shape[:1] if name in tensors else ()
    table = History(empty.columns[2:], _shaped(tensors, name, (*count, len(empty.columns)), "float64"))
    for column in table.columns:
        values = table[column]
        _check_finite(name, values[~np.isnan(values)] if column in MAY_BE_UNMEASURED else values)
    ends, spans = table["iteration"], table["span"]
    in_range = all(((values >= 1) & (values <= iteration)).all() for values in (ends, spans))
    if not in_range or (np.diff(ends) < 0).any():
        raise wrong(name)
    return table


def _run_around_weights(tensors: Tensors, vocabulary: Vocabulary, description: Description) -> Run:
    """Another tool wrote only the weights and the vocabulary: the shapes give the settings."""
    for name in ("embedding.W", "cell.0.Wh"):
        if name not in tensors or tensors[name].ndim != 2:
            raise Damaged(tr("the tensor {tensor} is missing", tensor=name))
    embedding, Wh = tensors["embedding.W"], tensors["cell.0.Wh"]
    E, H = embedding.shape[1], len(Wh)
    cells = (n for n, cell in SOUND_CELLS.items() if weight_shapes(cell, 1, E, H)["cell.0.Wh"] == Wh.shape)
    settings = _checked(Settings(cell=next(cells, Settings.cell), E=E, H=H, dtype=embedding.dtype.name))
    by_character = all(len(token) == 1 for token in vocabulary.tokens)
    reading = {"tokenizer": description.get("tokenizer", "char" if by_character else "space")}
    text = _text_name({"text": {"name": "?", "sha256": "", "reading": reading}}, "text")
    model = _model(tensors, settings, len(vocabulary))
    return Run.around(model, settings, Material(vocabulary, text), np.random.default_rng(settings.seed))
