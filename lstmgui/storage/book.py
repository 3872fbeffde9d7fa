"""The book's weights: a pickled list of the embedding, each cell's Wx, Wh and b, and affine W and b."""

import pickle
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, weight_shapes
from lstmgui.nn.specification import Specification
from lstmgui.storage.pickled_arrays import Forbidden, load_arrays
from lstmgui.storage.tensor_file import opened, read_whole
from lstmgui.text.corpus import Corpus, Reading
from lstmgui.training.datasets import TooShort
from lstmgui.training.material import Material
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run, check_setup

BOOK_READING = Reading(tokenizer="space", max_vocabulary=0)  # the book keeps every word
BOOK_CELLS = ("lstm", "rnn")
PRESET_OF_LAYERS = {1: "chapter-6", 2: "better"}


def import_book(pkl_path: Path, corpus: Corpus) -> Run:
    """`corpus` is the text that the weights were trained on, read with BOOK_READING."""
    name = Path(pkl_path).name
    model = _model_of(_read_arrays(Path(pkl_path)), name)
    V, specification = model.sizes["V"], model.specification
    if len(corpus.vocabulary) != V:
        raise UserError(
            tr(
                "{name} has a vocabulary of {expected} tokens, but {text} gives {found}. Use the text that "
                "it was trained on (ptb.train.txt for Rnnlm.pkl), with the book's tokenizer.",
                name=name,
                expected=f"{V:,}",
                text=corpus.source.name,
                found=f"{len(corpus.vocabulary):,}",
            )
        )
    settings = replace(PRESETS[PRESET_OF_LAYERS[specification.layers]].settings, **asdict(specification))
    material = Material.of(corpus)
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


def _model_of(arrays: list[Array], name: str) -> Model:
    shapes, layers = [array.shape for array in arrays], len(arrays) // 3 - 1
    if layers in PRESET_OF_LAYERS and len(shapes[0]) == len(shapes[2]) == 2:
        (V, E), H = shapes[0], shapes[2][0]
        for cell in BOOK_CELLS:
            specification = Specification(cell=cell, E=E, H=H, layers=layers)
            expected = weight_shapes(specification, {"V": V})
            if shapes == list(expected.values()):
                weights = dict(zip(expected, _as_float32(arrays, name), strict=True))
                # BetterRnnlm lists its one tied matrix twice.
                if layers > 1 and np.array_equal(weights["affine.W"], weights["embedding.W"].T):
                    del weights["affine.W"]
                return Model(replace(specification, tie="affine.W" not in weights), weights)
    raise UserError(
        tr(
            "The arrays in {name} do not have the shapes of the book's SimpleRnnlm, Rnnlm or BetterRnnlm. "
            "It needs the embedding; Wx, Wh and b for each of one or two layers; affine W and affine b.",
            name=name,
        )
    )


def _as_float32(arrays: list[Array], name: str) -> list[Array]:
    with np.errstate(all="ignore"):
        converted = [np.array(array, np.float32, order="C") for array in arrays]
    if not all(np.isfinite(array).all() for array in converted):
        raise UserError(
            tr("{name} holds non-finite numbers (NaN or infinity). Use an earlier copy.", name=name)
        )
    return converted
