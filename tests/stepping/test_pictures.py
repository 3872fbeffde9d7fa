"""Every operation has a picture, and its numbers are the iteration's."""

import numpy as np
import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.network import Ref
from lstmgui.stepping.focus import focus
from lstmgui.stepping.pictures import forms
from lstmgui.stepping.pictures.choice import picture_of
from lstmgui.stepping.trace import record
from tests.support import pair_run, peak_bytes, random_run, series_run, text_run
from tests.written.random_cells import random_cell

EXACT = {"dtype": "float64", "iterations": 3}
RUNS = {
    **{cell: lambda cell=cell: text_run(cell=cell, **EXACT) for cell in CELLS},
    **{f"random {k}": lambda k=k: text_run(cell=random_cell(k), dtype="float64") for k in range(12)},
    "stack": lambda: text_run(
        layers=2, tie=True, E=6, H=6, dropout=0.3, optimizer="adam", clip=0.01, **EXACT
    ),
    "book-adam": lambda: text_run(optimizer="book-adam", clip=0, **EXACT),
    "attention": lambda: pair_run(attention=True, **EXACT),
    "peeky": lambda: pair_run(peeky=True, reverse=True, **EXACT),
    "series": lambda: series_run(**EXACT),
    "one of each": lambda: text_run(N=1, T=1, E=1, H=1, **EXACT),
    "wide": lambda: text_run(H=150, **EXACT),
}


def pictures(trace, row, unit):
    for operation in trace.program.operations.values():
        for weight in trace.weights if operation.scope == "weight" else [next(iter(trace.weights))]:
            ref = focus(trace, operation.at(), 1, weight, row, unit)
            yield ref, picture_of(trace, ref, row)


def picture(trace, name, block="cell.0"):
    return picture_of(trace, focus(trace, Ref(block, name), 1, "", 0, 1), 0)


def lit(patch):
    return patch.at(patch.down.lit, patch.across.lit)


def near(value):
    return pytest.approx(value, rel=1e-8, abs=1e-14)


def worked_out(picture):
    """The result, from the picture's other parts."""
    match picture:
        case forms.ProductPicture():
            return sum(terms.sum() for terms in picture.terms(picture.result.across.lit))
        case forms.OuterPicture(left, top, result, terms, row):
            assert lit(result) == lit(left) * lit(top)
            if terms is None:
                return lit(result)
            each = terms(result.down.places[result.down.lit], result.across.places[result.across.lit])
            assert each[row] == near(lit(result))
            return each.sum()
        case forms.LookupPicture():
            return lit(picture.table)
        case forms.PiecesPicture(whole, _, _, _, graph):
            return graph.function(np.array(lit(whole))) if graph else lit(whole)
        case forms.TallyPicture():
            return picture.values.mean() if picture.is_mean else picture.values.sum()
        case forms.BarsPicture(graph=None):
            return picture.columns[-1].values[picture.lit]
        case forms.BarsPicture():
            return picture.graph.function(picture.columns[0].values[picture.lit])
    total = sum(map(term_of, picture.addends))
    is_forward = picture.graph and picture.graph.slopes is None
    return picture.graph.function(np.array(total)) if is_forward else total


def term_of(addend):
    if addend.is_loose or addend.value.is_number:
        return lit(addend.value)  # it shows only what goes in
    product = np.prod([lit(each) ** (-1 if each.sign == "/" else 1) for each in addend.factors])
    return -product if addend.factors[0].sign == "−" else product


@pytest.mark.parametrize("name", RUNS)
def test_every_operation_has_a_picture_that_comes_to_its_result(name):
    trace = record(RUNS[name]())
    for ref, picture in pictures(trace, trace.N - 1, trace.sizes["H"] - 1):
        recorded = trace.tensor(ref)[ref.index]
        if ref.name == "scale":
            recorded = recorded * trace.norm
        if ref.name == "loss" and "V" not in trace.sizes:
            assert lit(picture.result) == near(recorded)
        assert worked_out(picture) == near(recorded), ref
        assert forms.table_of(picture)


def test_the_picture_follows_from_the_form():
    trace = record(text_run(**EXACT))
    kinds = {
        forms.ProductPicture: "a db dx dh_prev",
        forms.OuterPicture: "dWx dWh",
        forms.PiecesPicture: "f g da",
        forms.ElementwisePicture: "c h dh dc_prev da_f",
    }
    for kind, names in kinds.items():
        assert all(isinstance(picture(trace, name), kind) for name in names.split())


@pytest.mark.parametrize("cell", CELLS)
def test_going_back_through_an_activation_shows_its_true_slope(cell):
    trace = record(text_run(cell=cell, **EXACT))
    graphs = [getattr(picture, "graph", None) for _, picture in pictures(trace, 0, 0)]
    sloped = [graph for graph in graphs if graph and graph.slopes is not None]
    assert len(sloped) >= len(trace.cell.gates)
    for graph in sloped:
        rise = graph.function(graph.inputs + 1e-6) - graph.function(graph.inputs - 1e-6)
        assert graph.slopes == pytest.approx(rise / 2e-6, abs=1e-7)


def test_a_units_own_part_of_a_product_is_told_from_the_others():
    trace = record(text_run(**EXACT))
    H, product = trace.sizes["H"], picture(trace, "dh_prev")
    da, Wh = trace.steps["cell.0"][1].da[0], trace.tensor(Ref("cell.0", "Wh"))
    assert product.own_part(1, H) == near(sum(da[1 + k * H] * Wh[1, 1 + k * H] for k in range(4)))
    assert product.own_part(1, H) != near(lit(product.result))


@pytest.mark.parametrize("name", ["lstm", "attention", "series"])
def test_a_picture_reads_nothing_that_is_computed_later(name, monkeypatch):
    trace = record(RUNS[name]())
    read, tensor = [], trace.tensor
    refs = [ref for ref, _ in pictures(trace, 0, 0) if ref.t is not None]
    monkeypatch.setattr(trace, "tensor", lambda ref: read.append(ref) or tensor(ref))
    for ref in refs:
        read.clear()
        picture_of(trace, ref, 0)
        stored = (each for each in read if trace.program.operation(each))
        assert all(trace.schedule.known_from(each) <= trace.schedule.known_from(ref) for each in stored), ref


def test_a_large_vocabulary_is_shown_by_its_strongest_places():
    trace = record(random_run(10_000, N=2, T=2, E=64, H=64))
    back = picture(trace, "dh_out", "affine").contributions[0]
    assert trace.batch.ts[0, 1] in back.matrix.down.places and len(back.terms(0)) == 10_000
    ref = focus(trace, Ref("affine", "dW_out"), 1, "", 0, 1)
    assert peak_bytes(lambda: picture_of(trace, ref, 0)) < 64 * 10_000 * 4 / 2  # half of dW_out
    chances = picture(trace, "p", "affine").columns[-1]
    assert chances.values.sum() + chances.rest == pytest.approx(1)
