"""The book's weights: a pickled list of embedding, Wx, Wh, b, affine W and affine b, with no vocabulary."""

import pickle
from dataclasses import replace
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
from lstmgui.training.datasets.text import TooShort
from lstmgui.training.material import Material
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run, check_setup

BOOK_READING = Reading(tokenizer="space", max_vocabulary=0)  # the book keeps every word
BOOK_CELLS = ("lstm", "rnn")
BETTER_RNNLM_ARRAYS = 9


def import_book(pkl_path: Path, corpus: Corpus) -> Run:
    """`corpus` is the text that the weights were trained on, read with BOOK_READING."""
    name = Path(pkl_path).name
    model = _model_of(_read_arrays(Path(pkl_path)), name)
    V, E, H = (model.sizes[size] for size in "VEH")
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
    settings = replace(PRESETS["chapter-6"].settings, cell=model.cell.name, E=E, H=H)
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
    if len(arrays) == BETTER_RNNLM_ARRAYS:
        raise UserError(
            tr("{name} looks like the book's BetterRnnlm, which has two layers. Use Rnnlm.pkl.", name=name)
        )
    shapes = [array.shape for array in arrays]
    if len(shapes) == 6 and len(shapes[0]) == len(shapes[2]) == 2:
        for cell in BOOK_CELLS:
            specification = Specification(cell=cell, E=shapes[0][1], H=shapes[2][0])
            expected = weight_shapes(specification, {"V": shapes[0][0]})
            if shapes == list(expected.values()):
                return Model(specification, dict(zip(expected, _as_float32(arrays, name), strict=True)))
    raise UserError(
        tr(
            "The arrays in {name} do not have the shapes of the book's Rnnlm or SimpleRnnlm. "
            "It needs six: embedding, Wx, Wh, b, affine W and affine b.",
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
