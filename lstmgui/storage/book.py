"""The book's weights: a pickled list of arrays, in the order of our networks' own."""

import math
import pickle
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from lstmgui.data.dataset import TooShort
from lstmgui.data.material import Material
from lstmgui.equations.cells import AnyCellSpecification
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, weight_shapes
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.reading import Reading
from lstmgui.storage.pickled_arrays import Forbidden, load_arrays
from lstmgui.storage.tensor_file import opened, read_whole
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run, check_setup

BOOK_CELLS = ("lstm", "rnn")
PRESET_OF_LAYERS = {1: "chapter-6", 2: "better"}


def book_reading(pkl_path: Path) -> Reading:
    """How the book read the text that these weights were trained on."""
    model = _model_in(Path(pkl_path))
    reading = PRESETS[_preset_for(model)].reading
    if model.network.has_decoder:
        return reading
    return reading.changed({"max_vocabulary": 0})  # the book keeps every word


def _preset_for(model: Model) -> str:
    if not model.network.has_decoder:
        return PRESET_OF_LAYERS[model.specification.layers]
    return "dates" if model.network.attention else "addition"


def import_book(pkl_path: Path, corpus: Corpus, reverse: bool | None = True) -> Run:
    """`corpus` is the text that the weights were trained on, read as `book_reading` says.

    The file does not say whether an encoder read backwards. With None, the way that scores better is taken.
    """
    model = _model_in(Path(pkl_path))
    material = Material.of(corpus)
    if len(material.vocabulary) != model.sizes["V"]:
        raise UserError(
            tr(
                "{name} has a vocabulary of {expected} tokens, but {text} gives {found}. Use the text that "
                "it was trained on (ptb.train.txt for Rnnlm.pkl, date.txt for AttentionSeq2seq.pkl), "
                "with the book's tokenizer.",
                name=Path(pkl_path).name,
                expected=f"{model.sizes['V']:,}",
                text=corpus.source.name,
                found=f"{len(material.vocabulary):,}",
            )
        )
    preset = _preset_for(model)
    if not model.network.has_decoder:
        return _run_around(model, preset, material)
    runs = [
        _run_around(replace(model, specification=replace(model.specification, reverse=way)), preset, material)
        for way in ((True, False) if reverse is None else (reverse,))
    ]
    return min(runs, key=_first_loss)


def doubt_about(imported: Run) -> str:
    """The file has no vocabulary, so another text with as many tokens fits it too."""
    if _first_loss(imported) < 1.1 * math.log(imported.model.sizes["V"]):
        return ""
    return tr(
        "On {name} these weights do worse than guessing. They number the tokens by their first appearance, "
        "so they need the very text that they were trained on, read in the same way.",
        name=imported.material.text.name,
    )


def _first_loss(run: Run) -> float:
    return run.dataset.evaluation(run.model, iter([run.batch()])).loss


def _run_around(model: Model, preset: str, material: Material) -> Run:
    settings = replace(PRESETS[preset].settings, **asdict(model.specification))
    try:
        check_setup(settings, material)
    except TooShort as fitting:
        settings = replace(settings, N=fitting.N, T=fitting.T)
    return Run.around(model, settings, material, np.random.default_rng(settings.seed))


def _read_arrays(path: Path) -> list[Array]:
    try:
        with opened(path) as file:
            return load_arrays(read_whole(file, path.name))
    except Forbidden as error:
        raise UserError(
            tr(
                "{name} holds {found}, where only a list of NumPy arrays of numbers is allowed. "
                "Nothing in it was run. Choose a file that the book's save_params wrote.",
                name=path.name,
                found=ascii(str(error)[:80]),
            )
        ) from error
    except pickle.UnpicklingError as error:
        raise UserError(
            tr("{name} is not a pickle, or is truncated. Download the .pkl file again.", name=path.name)
        ) from error


def _model_in(path: Path) -> Model:
    arrays = _read_arrays(path)
    shapes = [array.shape for array in arrays]
    for specification in _possible(shapes):
        expected = weight_shapes(specification, {"V": shapes[0][0]})
        if shapes == list(expected.values()):
            weights = dict(zip(expected, _as_float32(arrays, path.name), strict=True))
            # BetterRnnlm lists its one tied matrix twice.
            if specification.layers > 1 and np.array_equal(weights["affine.W"], weights["embedding.W"].T):
                del weights["affine.W"]
            return Model(replace(specification, tie="affine.W" not in weights), weights)
    raise UserError(
        tr(
            "The arrays in {name} do not have the shapes of the book's SimpleRnnlm, Rnnlm, BetterRnnlm, "
            "Seq2seq, PeekySeq2seq or AttentionSeq2seq. Choose a file that one of those saved.",
            name=path.name,
        )
    )


def _possible(shapes: list[tuple[int, ...]]) -> list[AnyCellSpecification]:
    """All of the book's models, at the sizes of the embedding and the first Wh."""
    if len(shapes) < 3 or not len(shapes[0]) == len(shapes[2]) == 2:
        return []
    sized = AnyCellSpecification(E=shapes[0][1], H=shapes[2][0])
    pair = replace(sized, network=PRESETS["addition"].settings.network, attention=False)
    language = (
        replace(sized, cell=cell, layers=layers) for cell in BOOK_CELLS for layers in PRESET_OF_LAYERS
    )
    return [*language, pair, replace(pair, peeky=True), replace(pair, attention=True)]


def _as_float32(arrays: list[Array], name: str) -> list[Array]:
    with np.errstate(all="ignore"):
        converted = [np.array(array, np.float32, order="C") for array in arrays]
    if not all(np.isfinite(array).all() for array in converted):
        raise UserError(
            tr("{name} holds non-finite numbers (NaN or infinity). Use an earlier copy.", name=name)
        )
    return converted
