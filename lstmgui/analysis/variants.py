"""The settings of runs that are compared: what differs, what that means, and ready-made set-ups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from lstmgui.data.material import Material
from lstmgui.data.registry import kind_learnt_by
from lstmgui.data.settings import Settings
from lstmgui.equations.cells import CELLS
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.limits import MOST_RUNS
from lstmgui.training.memory import check_memory
from lstmgui.training.run import check_setup

FEWEST_RUNS = 2


@dataclass(frozen=True)
class SetUp:
    title: str
    description: str
    changes: Callable[[Settings], list[dict[str, Any]]]  # for each run, to the settings that they share
    needs: str = "cell"  # a setting that the network must have


def _cells(base: Settings) -> list[dict[str, Any]]:
    variants: list[dict[str, Any]] = [{"cell": cell} for cell in ("rnn", "lstm", "gru")]
    if base.cell not in CELLS:
        variants.append({"cell": base.cell})  # the learner's own
    return variants


def _forget_biases(base: Settings) -> list[dict[str, Any]]:
    gated = {} if base.cell_layer.keep_bias else {"cell": "lstm"}
    return [{**gated, "forget_bias": bias} for bias in (0.0, 1.0, 3.0)]


SET_UPS = {
    "decoders": SetUp(
        mark("Plain / reversed / peeky / attention"),
        mark("The book's ways to get a question across to the decoder. The last two also read it reversed."),
        lambda base: [{"reverse": k > 0, "peeky": k == 2, "attention": k == 3} for k in range(4)],
        "attention",
    ),
    "directions": SetUp(
        mark("Last / mean / both directions"),
        mark("Three ways to sum a sequence up: its last state, the mean of all, and reading it both ways."),
        lambda base: [
            {"pool": "last", "bidirectional": False},
            {"pool": "mean", "bidirectional": False},
            {"pool": "last", "bidirectional": True},
        ],
        "bidirectional",
    ),
    "cells": SetUp(
        mark("RNN / LSTM / GRU"),
        mark("The three cells, with everything else the same."),
        _cells,
    ),
    "forget-bias": SetUp(
        mark("Forget bias"),
        mark("A forget bias of 0, 1 and 3. It matters most on the recall task."),
        _forget_biases,
    ),
    "clip": SetUp(
        mark("Clipping"),
        mark("SGD at the high rate of the book's chapter 6, with clipping and without."),
        lambda base: [{"optimizer": "sgd", "lr": 20.0, "clip": clip} for clip in (0.25, 0.0)],
    ),
    "rates": SetUp(
        mark("Learning rate"),
        mark("The usual rate for the optimiser, a tenth of it, and ten times it."),
        lambda base: [
            {"lr": round(kind_learnt_by(base.network).rate_for(base.optimizer) * factor, 6)}
            for factor in (0.1, 1, 10)
        ],
    ),
    "layers": SetUp(
        mark("Layers"),
        mark("One, two and three layers. Depth needs much text to pay."),
        lambda base: [{"layers": layers} for layers in (1, 2, 3)],
    ),
    "dropout": SetUp(
        mark("Dropout"),
        mark("None, 0.2 and 0.5. Train until the first overfits, and watch the held-out curves."),
        lambda base: [{"dropout": share} for share in (0.0, 0.2, 0.5)],
    ),
    "tie": SetUp(
        mark("Tied weights"),
        mark("The output layer with a matrix of its own, and with the embedding's. Both have E = H."),
        lambda base: [{"E": base.H, "tie": tie} for tie in (False, True)],
        "tie",
    ),
}


def set_ups_for(base: Settings) -> dict[str, SetUp]:
    """The first is the one to open with."""
    return {key: each for key, each in SET_UPS.items() if base.has(each.needs)}


def changed(base: Settings, changes: Sequence[dict[str, Any]]) -> tuple[Settings, ...]:
    return tuple(replace(base, **each) for each in changes)


def differences(variants: Sequence[Settings]) -> tuple[str, ...]:
    """The names of the settings that are not the same in all."""
    names = (field.name for field in fields(Settings))
    return tuple(name for name in names if len({getattr(each, name) for each in variants}) > 1)


def has_effect(name: str, settings: Settings, material: Material) -> bool:
    if not settings.has(name) or material.decides(name):
        return False
    if name == "forget_bias":
        return settings.cell_layer.keep_bias is not None
    return name != "valid_fraction" or material.held_out_text is None


def same_batches(variants: Sequence[Settings], material: Material) -> bool:
    deciding = {"N", "T", "valid_fraction"}
    if material.kind.shuffles:
        deciding.add("seed")
    differing = deciding.intersection(differences(variants))
    return not any(has_effect(name, variants[0], material) for name in differing)


def check_variants(materials: Sequence[Material], variants: Sequence[Settings]) -> None:
    if not FEWEST_RUNS <= len(variants) <= MOST_RUNS:
        raise UserError(tr("A comparison has two to four runs."))
    for material, settings in zip(materials, variants, strict=True):
        material.check_has_corpus()
        check_setup(settings, material)
        check_memory(settings, material, runs=len(variants))
