"""What a worksheet and its key say, for any cell."""

from collections.abc import Iterator
from itertools import count, groupby

import numpy as np

from lstmgui.i18n import tr, tr_count
from lstmgui.nn.network import Ref
from lstmgui.stepping.cursor import Moment
from lstmgui.stepping.exercise import ANSWER_DECIMALS, GIVEN_DECIMALS, Exercise, written
from lstmgui.stepping.notation import equation, symbol
from lstmgui.stepping.trace import Trace
from lstmgui.text.vocabulary import visible
from lstmgui.ui.widgets import rich
from lstmgui.ui.worksheet.blocks import GREY, Block, Grid, Heading, Item, Text

GIVEN_BOX, BLANK_BOX, ANSWER_BOX = (41, 17), (54, 25), (41, 15)
TALLEST = 140


def questions(exercise: Exercise) -> Iterator[Block]:
    trace = exercise.trace
    title = tr_count(
        "{cell}: {count} step by hand", "{cell}: {count} steps by hand", trace.T, cell=trace.cell.title
    )
    yield Heading(_numbered(title, exercise), f"{tr('Your name')} {'_' * 26}", size=19)
    yield Text(
        tr(
            "Fill in the boxes in order. Vectors are rows; · is the matrix product and ⊙ the element-wise "
            "one. σ(a) = 1 / (1 + e<sup>−a</sup>), softmax is e<sup>score</sup> divided by the sum of them "
            "all, and log is the natural one. Σ<sub>n</sub> adds the rows, and there is only one. "
            "Positions count from 0. Keep four decimals."
        ),
        10,
        GREY,
        wrap=True,
    )
    yield Heading(tr("Given"), ", ".join(f"{name} = {size}" for name, size in trace.sizes.items()))
    for ref in sorted(exercise.givens, key=lambda ref: -len(np.atleast_2d(trace.tensor(ref)))):
        name = symbol(ref.name) + ("" if ref.t is None else f" (t = {ref.t})")
        yield Item(tr(trace.quantity(ref).title), name, _grid(trace, ref, GIVEN_DECIMALS, GIVEN_BOX))
    yield from _passes(trace, None, BLANK_BOX)


def answers(exercise: Exercise) -> Iterator[Block]:
    title = _numbered(tr("Key: {cell}", cell=exercise.trace.cell.title), exercise)
    yield Heading(title, tr("If you rounded on the way, your last digits may differ."), size=19)
    yield from _passes(exercise.trace, ANSWER_DECIMALS, ANSWER_BOX)


def footer(exercise: Exercise) -> str:
    """The same on a sheet and its key, so that they can be paired again."""
    trace = exercise.trace
    return " · ".join((trace.cell.title, trace.run.material.text.name, f"T = {trace.T}", exercise.origin))


def _numbered(title: str, exercise: Exercise) -> str:
    return title if exercise.variant is None else f"{title} · {exercise.origin}"


def _passes(trace: Trace, decimals: int | None, box: tuple[int, int]) -> Iterator[Block]:
    numbers = count(1)

    def item(moment: Moment, weight: str = "") -> Item:
        operation = trace.program.operation(moment.ref)
        assert operation
        ref = Ref(weight, operation.name) if weight else moment.ref
        title = tr(trace.weights[weight].title if weight else operation.quantity.title)
        return Item(
            f"<b style='color: black'>{next(numbers)}</b>&nbsp; {title}",
            equation(trace, operation, weight),
            _grid(trace, ref, decimals, box),
        )

    for (stage, t), moments in groupby(trace.schedule.moments, lambda moment: (moment.stage, moment.t)):
        if stage == "backward" and t is None:
            yield Heading(tr("Sums over time"), tr("Each weight served every timestep."))
            summing = next(moments)
            yield from (item(summing, weight) for weight in trace.weights)
        elif stage in ("forward", "loss", "backward"):
            yield _heading(trace, stage, t)
            yield from map(item, moments)


def _heading(trace: Trace, stage: str, t: int | None) -> Heading:
    if t is None:
        counted = int(trace.batch.counted.sum())
        losses = tr("losses are those of all timesteps")
        return Heading(tr("Loss"), f"{losses}; count = {max(counted, 1)}")
    states = trace.cell.states
    if stage == "forward":
        given = [_token(trace, "token", trace.batch.xs[0, t]), _token(trace, "target", trace.batch.ts[0, t])]
        given += [f"{symbol(f'{z}_prev')} = {z} (t = {t - 1})" for z in states if t]
        return Heading(f"{tr('Forward')}, t = {t}", "; ".join(given))
    later = [f"{symbol(f'd{z}_prev')} (t = {t + 1})" if t + 1 < trace.T else "0" for z in states]
    given = [f"{symbol(f'd{z}_future')} = {source}" for z, source in zip(states, later, strict=True)]
    return Heading(
        f"{tr('Backward')}, t = {t}", "; ".join((f"counted = {int(trace.batch.counted[0, t])}", *given))
    )


def _token(trace: Trace, name: str, number: int) -> str:
    return f"<b style='color: black'>{name} = {number}</b> (“{rich.token(trace.vocabulary[number][:16])}”)"


def _grid(trace: Trace, ref: Ref, decimals: int | None, box: tuple[int, int]) -> Grid:
    cells = [
        ["" if decimals is None else written(value, decimals) for value in row]
        for row in np.atleast_2d(trace.tensor(ref))
    ]
    gates = [gate.name for gate in trace.cell.gates]
    tokens = [f"{number}:{visible(token)}" for number, token in enumerate(trace.vocabulary.tokens)]
    labels = {"V": tokens, f"{len(gates)}H": gates}
    down, across = ["N", "N", *trace.dimensions(ref)][-2:]
    height = max(min(box[1], TALLEST / len(cells)), ANSWER_BOX[1])
    return Grid(cells, labels.get(across, []), labels.get(down, []), box[0], height, shaded=box == GIVEN_BOX)
