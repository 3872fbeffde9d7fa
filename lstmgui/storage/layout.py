"""A run as named tensors and a JSON description, and back. docs/file-format.md describes both."""

import re
import sys
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np

from lstmgui.data.kind import Kind
from lstmgui.data.material import Material, TextName
from lstmgui.data.registry import USUAL_KIND, kind_named, kind_names, usual_kind
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_SIZES, MAX_VOCABULARY
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, weight_shapes
from lstmgui.nn.networks import network_of
from lstmgui.nn.update import Moments
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.storage.tensor_file import Damaged
from lstmgui.tokens.reading import TokenReading
from lstmgui.tokens.tokenizers import TOKENIZERS
from lstmgui.tokens.vocabulary import Vocabulary
from lstmgui.training.history import History, held_out_history, training_history
from lstmgui.training.run import Run, RunState
from lstmgui.validation import Mistake, validated

FORMAT = 3
MAY_BE_UNMEASURED = ("loss", "accuracy")

Tensors = Mapping[str, Array]
Description = Mapping[str, Any]
Shape = TypeVar("Shape")
Count = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]  # history keeps iterations as float64


# Reading ignores unknown entries at any depth, and gives an absent field of a dataclass its default.
class FormatEntry(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


class BookmarkEntry(msgspec.Struct):
    bookmark: Bookmark = NO_BOOKMARK


class TokenEntries(msgspec.Struct):
    """All that another tool must write beside the weights."""

    vocabulary: Annotated[list[str], msgspec.Meta(min_length=1)]
    tokenizer: str | None = None


class KindEntry(msgspec.Struct):
    kind: str = USUAL_KIND


class TextEntry(msgspec.Struct):
    """A TextName, whose reading only its kind can check."""

    name: str
    sha256: str
    reading: dict[str, Any]
    answers: "TextEntry | None" = None
    inner_name: str = ""


class RunEntries(msgspec.Struct, kw_only=True):
    settings: Settings
    text: TextEntry
    held_out_text: TextEntry | None = None
    iteration: Count
    position: Count
    text_since: Count = 0
    lr_share: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    decays: tuple[Count, ...] = ()
    best_held_out: Annotated[float, msgspec.Meta(ge=-1, le=sys.float_info.max)] | None = None
    adam_steps: Count
    random: dict[str, Any]


class NonFinite(Exception):
    """The message is the tensor's name."""


def tensors_of(run: Run) -> dict[str, Array]:
    state = run.state
    groups = {
        "": state.model.weights,
        "adam.m.": state.moments.m,
        "adam.v.": state.moments.v,
    }
    tensors = {prefix + name: tensor for prefix, group in groups.items() for name, tensor in group.items()}
    tensors |= {_state_name(name): tensor for name, tensor in state.carried.items()}
    for name, tensor in tensors.items():
        _check_finite(name, tensor)  # such a file would replace a good one, and never open
    return tensors | {"history.train": state.history.rows, "history.held_out": state.held_out.rows}


def _state_name(name: str) -> str:
    """state.0.h for cell.0.h."""
    return "state." + name.replace("cell.", "")


def description_of(run: Run) -> dict[str, Any]:
    material = run.material
    state = run.state
    rest = RunEntries(
        settings=run.settings,
        text=msgspec.to_builtins(material.text),
        held_out_text=msgspec.to_builtins(material.held_out_text),
        iteration=state.iteration,
        position=state.position,
        text_since=state.text_since,
        lr_share=state.lr_share,
        decays=state.decays,
        best_held_out=state.best_held_out,
        adam_steps=state.moments.steps,
        random=state.random,
    )
    tags = {"format": FORMAT, "kind": material.kind.name}
    return tags | msgspec.to_builtins(rest) | material.codec.entries(run.settings)


def run_of(tensors: Tensors, description: Description) -> Run:
    """The run, without its text. Raises Damaged or NonFinite unless every part agrees with the others."""
    if description.keys().isdisjoint(("settings", "text", "held_out_text")):
        return _run_around_weights(tensors, description)
    saved = entries(description, RunEntries)
    settings = _checked(saved.settings)
    iteration = saved.iteration
    material = _material(description, saved)
    model = _model(tensors, settings, material)
    state = RunState(
        model,
        _moments(tensors, model, saved.adam_steps),
        {
            name: _tensor(tensors, _state_name(name), (settings.N, settings.H), settings.dtype)
            for name in model.zero_state(0)
        },
        _table(tensors, "history.train", training_history(list(model.weights)), iteration),
        _table(tensors, "history.held_out", held_out_history(), iteration),
        _random_state(saved.random),
        iteration,
        saved.position,
        min(saved.text_since, iteration),
        saved.lr_share,
        saved.decays,
        saved.best_held_out,
    )
    return Run(settings, material, state)


def entries(description: Description, shape: type[Shape], within: str = "") -> Shape:
    try:
        return validated(description, shape)
    except Mistake as mistake:
        raise wrong(within + mistake.key.partition("[")[0]) from mistake


def wrong(key: str) -> Damaged:
    return Damaged(tr("its entry {key} is missing or wrong", key=key))


def _checked(settings: Settings) -> Settings:
    try:
        settings.check()
    except (UserError, OverflowError) as error:
        raise Damaged(tr("its settings are not allowed ({problem})", problem=error)) from error
    return settings


def _vocabulary(tokens: list[str]) -> Vocabulary:
    if len(tokens) > MAX_VOCABULARY:
        raise Damaged(tr("its vocabulary is over the limit of {most} tokens", most=f"{MAX_VOCABULARY:,}"))
    if len(set(tokens)) < len(tokens):
        raise wrong("vocabulary")
    return Vocabulary(tokens)


def stored_tokens(description: Description, texts: list[TextName]) -> tuple[Vocabulary, str]:
    """The vocabulary and the tokenizer, for a kind whose codec has them."""
    tokens = entries(description, TokenEntries)
    vocabulary = _vocabulary(tokens.vocabulary)
    readings = [text.reading for text in texts]
    if not all(isinstance(each, TokenReading) and each.tokenizer in TOKENIZERS for each in readings):
        raise wrong("tokenizer")
    assert isinstance(readings[0], TokenReading)
    if tokens.tokenizer != readings[0].tokenizer:
        raise wrong("tokenizer")
    return vocabulary, readings[0].tokenizer


def _material(description: Description, saved: RunEntries) -> Material:
    name = entries(description, KindEntry).kind
    if name not in kind_names() or kind_named(name).network != saved.settings.network:
        raise wrong("kind")
    kind = kind_named(name)
    text = _text_name(saved.text, kind, "text")
    held_out = _text_name(saved.held_out_text, kind, "held_out_text") if saved.held_out_text else None
    codec = kind.stored_codec(description, [text, held_out] if held_out else [text])
    return Material(codec, text, held_out_text=held_out)


def _text_name(entry: TextEntry, kind: Kind, key: str) -> TextName:
    reading = entries(entry.reading, kind.reading, within=f"{key}.reading.")
    answers = None
    if entry.answers:
        if not kind.reads_answers:
            raise wrong(f"{key}.answers")
        answers = _text_name(entry.answers, kind, f"{key}.answers")
    return TextName(entry.name, entry.sha256, reading, answers, entry.inner_name)


def _random_state(state: Any) -> dict[str, Any]:
    generator = np.random.PCG64(0)
    try:
        generator.state = state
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


def _model(tensors: Tensors, settings: Settings, material: Material) -> Model:
    shapes = weight_shapes(settings.specification, material.sizes)
    blocks = network_of(settings.specification).blocks
    for name in tensors:
        # Unknown tensors are ignored, but not these: without them the model would differ from the file's.
        layer = re.match(r"(\w+\.)?cell\.\d+(\.reverse)?(?=\.)", name)
        if (layer and layer[0] not in blocks) or (name == "affine.W" and name not in shapes):
            raise Damaged(tr("its settings have no place for the tensor {tensor}", tensor=name))
    return Model(
        settings.specification,
        {name: _tensor(tensors, name, shapes[name], settings.dtype) for name in shapes},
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
    ends = table["iteration"]
    spans = table["span"]
    in_range = all(((values >= 1) & (values <= iteration)).all() for values in (ends, spans))
    if not in_range or (np.diff(ends) < 0).any():
        raise wrong(name)
    return table


def _run_around_weights(tensors: Tensors, description: Description) -> Run:
    """Another tool wrote only the weights and the vocabulary: the shapes give the settings."""
    tokens = entries(description, TokenEntries)
    vocabulary = _vocabulary(tokens.vocabulary)
    for name in ("embedding.W", "cell.0.Wh"):
        if name not in tensors or tensors[name].ndim != 2:
            raise Damaged(tr("the tensor {tensor} is missing", tensor=name))
    embedding = tensors["embedding.W"]
    Wh = tensors["cell.0.Wh"]
    E = embedding.shape[1]
    H = len(Wh)
    cells = (name for name, cell in BUILT_IN_CELLS.items() if len(cell.gates) * H == Wh.shape[1])
    layers = sum(f"cell.{k}.Wh" in tensors for k in range(MAX_SIZES["layers"]))
    tie = description["format"] > 1 and "affine.W" not in tensors and E == H
    cell = next(cells, Settings.cell)
    dtype = embedding.dtype.name
    settings = _checked(Settings(cell=cell, E=E, H=H, layers=layers, tie=tie, dtype=dtype))
    by_character = all(len(token) == 1 for token in vocabulary.tokens)
    tokenizer = tokens.tokenizer or ("char" if by_character else "space")
    text = TextName("?", "", usual_kind().reading().changed({"tokenizer": tokenizer}))
    codec = usual_kind().stored_codec({**description, "tokenizer": tokenizer}, [text])
    material = Material(codec, text)
    return Run.around(
        _model(tensors, settings, material), settings, material, np.random.default_rng(settings.seed)
    )
