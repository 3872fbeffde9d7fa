"""A run as named tensors and a JSON description, and back. docs/file-format.md describes both."""

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_PAIR_TOKENS, MAX_SIZES, MAX_VOCABULARY
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, weight_shapes
from lstmgui.nn.networks import network_of
from lstmgui.nn.update import Moments
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.storage.tensor_file import Damaged
from lstmgui.text.corpus import Reading
from lstmgui.text.pairs import LAYOUTS, PairSizes
from lstmgui.text.series import SeriesFormat
from lstmgui.text.series.corpus import NO_TOKENS
from lstmgui.text.tokenizers import TOKENIZERS
from lstmgui.text.vocabulary import Vocabulary
from lstmgui.training.history import History, held_out_history, training_history
from lstmgui.training.material import Material, TextName
from lstmgui.training.run import Run, RunState
from lstmgui.training.settings import Settings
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


class RunEntries(msgspec.Struct, kw_only=True):
    settings: Settings
    text: TextName
    held_out_text: TextName | None = None
    pairs: PairSizes | None = None
    series: SeriesFormat | None = None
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
    material, state = run.material, run.state
    tokens = TokenEntries(list(material.vocabulary.tokens), material.tokenizer)
    # Of a table that is not included, no more than a forecast needs.
    form = material.series and replace(material.series, ending=material.series.ending[-run.settings.T - 1 :])
    rest = RunEntries(
        settings=run.settings,
        text=material.text,
        held_out_text=material.held_out_text,
        pairs=material.pairs,
        series=form,
        iteration=state.iteration,
        position=state.position,
        text_since=state.text_since,
        lr_share=state.lr_share,
        decays=state.decays,
        best_held_out=state.best_held_out,
        adam_steps=state.moments.steps,
        random=state.random,
    )
    return {"format": FORMAT} | msgspec.to_builtins(rest) | ({} if form else msgspec.to_builtins(tokens))


def run_of(tensors: Tensors, description: Description) -> Run:
    """The run, without its text. Raises Damaged or NonFinite unless every part agrees with the others."""
    tokens = None if description.get("series") else entries(description, TokenEntries)
    vocabulary = _vocabulary(tokens.vocabulary) if tokens else NO_TOKENS
    if tokens and description.keys().isdisjoint(("settings", "text", "held_out_text")):
        return _run_around_weights(tensors, vocabulary, tokens.tokenizer, description["format"])
    saved = entries(description, RunEntries)
    settings, iteration = _checked(saved.settings), saved.iteration
    second_text = saved.held_out_text and _readable(saved.held_out_text)
    material = Material(
        vocabulary, _readable(saved.text), held_out_text=second_text, pairs=saved.pairs, series=saved.series
    )
    _check_kind(settings, material)
    model = _model(tensors, settings, material)
    if tokens and tokens.tokenizer != material.tokenizer:
        raise wrong("tokenizer")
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


def entries(description: Description, shape: type[Shape]) -> Shape:
    try:
        return validated(description, shape)
    except Mistake as mistake:
        raise wrong(mistake.key.partition("[")[0]) from mistake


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


def _readable(text: TextName) -> TextName:
    if text.reading.tokenizer not in TOKENIZERS and not text.reading.series:
        raise wrong("tokenizer")
    return text


def _check_kind(settings: Settings, material: Material) -> None:
    """The network, the way that its texts are read and what is known of their pairs must go together."""
    sizes, layouts = material.pairs, LAYOUTS if material.pairs else ("",)
    for text in filter(None, (material.text, material.held_out_text)):
        if text.reading.pairs not in layouts or (text.reading.pairs == "files") != bool(text.answers):
            raise wrong("pairs")
    if material.lines and (material.network != "language" or material.line_end is None):
        raise wrong("lines")
    if material.held_out_text and material.held_out_text.reading.lines != material.lines:
        raise wrong("lines")
    form = material.series
    if material.text.reading.series != bool(form) or (form and (material.held_out_text or not form.is_sound)):
        raise wrong("series")
    if settings.network != material.network:
        raise wrong("series" if form else "pairs")
    if sizes and not (0 < sizes.S <= MAX_PAIR_TOKENS and 0 < sizes.T <= MAX_PAIR_TOKENS + 1):
        raise wrong("pairs")
    if sizes and not all(mark in material.vocabulary for mark in sizes.marks):
        raise wrong("vocabulary")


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
        # Other tensors are ignored, but to ignore these would be to open another model than the file's.
        layer = re.match(r"(\w+\.)?cell\.\d+(?=\.)", name)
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
    ends, spans = table["iteration"], table["span"]
    in_range = all(((values >= 1) & (values <= iteration)).all() for values in (ends, spans))
    if not in_range or (np.diff(ends) < 0).any():
        raise wrong(name)
    return table


def _run_around_weights(tensors: Tensors, vocabulary: Vocabulary, tokenizer: str | None, version: int) -> Run:
    """Another tool wrote only the weights and the vocabulary: the shapes give the settings."""
    for name in ("embedding.W", "cell.0.Wh"):
        if name not in tensors or tensors[name].ndim != 2:
            raise Damaged(tr("the tensor {tensor} is missing", tensor=name))
    embedding, Wh = tensors["embedding.W"], tensors["cell.0.Wh"]
    E, H = embedding.shape[1], len(Wh)
    cells = (name for name, cell in BUILT_IN_CELLS.items() if len(cell.gates) * H == Wh.shape[1])
    layers = sum(f"cell.{k}.Wh" in tensors for k in range(MAX_SIZES["layers"]))
    tie = version > 1 and "affine.W" not in tensors and E == H
    cell, dtype = next(cells, Settings.cell), embedding.dtype.name
    settings = _checked(Settings(cell=cell, E=E, H=H, layers=layers, tie=tie, dtype=dtype))
    by_character = all(len(token) == 1 for token in vocabulary.tokens)
    text = _readable(TextName("?", "", Reading(tokenizer or ("char" if by_character else "space"))))
    material = Material(vocabulary, text)
    return Run.around(
        _model(tensors, settings, material), settings, material, np.random.default_rng(settings.seed)
    )
