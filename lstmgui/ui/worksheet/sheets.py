"""What a worksheet and its key say, for any cell."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, groupby

import numpy as np

from lstmgui.i18n import tr, tr_count
from lstmgui.nn.network import Ref
from lstmgui.stepping.cursor import Moment
from lstmgui.stepping.exercise import ANSWER_DECIMALS, GIVEN_DECIMALS, Exercise, written
from lstmgui.stepping.notation import equation, symbol
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.widgets import rich
from lstmgui.ui.worksheet.blocks import GREY, Heading, Item, NumberGrid, SheetBlock, Text
from lstmgui.ui.worksheet.drawing import CellDrawing

GIVEN_BOX, BLANK_BOX, ANSWER_BOX = (41, 17), (54, 25), (41, 15)
TALLEST = 140
HALF_PAGE = 336
NARROWEST = 41
WRITING_LINE = "_" * 24


@dataclass(frozen=True)
class Scope:
    """What a sheet asks for."""

    whole_network: bool = False  # with the weights' gradients; otherwise the wires of the cell alone
    backward: bool = True
    formulas: bool = True  # are printed; otherwise the student writes them


def questions(exercise: Exercise, scope: Scope) -> Iterator[SheetBlock]:
    trace = exercise.trace
    title = tr_count(
        "{cell}: {count} step by hand", "{cell}: {count} steps by hand", trace.T, cell=trace.cell.title
    )
    yield Heading(_numbered(title, exercise), f"{tr('Your name')} {'_' * 26}", size=19)
    yield Text(_instructions(scope), 10, GREY, wrap=True)
    yield CellDrawing(trace.cell.diagram, scope.backward, scope.formulas)
    sizes = [f"{name} = {size}" for name, size in trace.sizes.items() if scope.whole_network or name != "V"]
    yield Heading(tr("Given"), ", ".join(sizes))
    for ref in sorted(givens(exercise, scope), key=lambda ref: -len(np.atleast_2d(trace.tensor(ref)))):
        name = symbol(ref.name) + ("" if ref.t is None else f" (t = {ref.t})")
        # The other givens were rounded before any computing. A gradient is a result, with more decimals.
        decimals = ANSWER_DECIMALS if ref.name in trace.cell.outputs.values() else GIVEN_DECIMALS
        yield Item(tr(trace.quantity(ref).title), name, _grid(trace, ref, decimals, GIVEN_BOX))
    yield from _passes(trace, scope, None, BLANK_BOX)


def givens(exercise: Exercise, scope: Scope) -> list[Ref]:
    """A sheet on the cell alone gives its inputs and incoming gradients, not the other layers' weights."""
    if scope.whole_network:
        return exercise.givens
    trace = exercise.trace
    block = trace.network.cells[0].name
    handed = list(trace.cell.inputs)
    if scope.backward:
        handed += trace.cell.outputs.values()
    own = [ref for ref in exercise.givens if ref.block == block]
    return own + [Ref(block, name, t) for name in handed for t in range(trace.T)]


def _instructions(scope: Scope) -> str:
    sentences = [
        tr("Fill in the boxes in order, and keep four decimals.")
        if scope.formulas
        else tr("Write each formula, then fill in its boxes. Keep four decimals."),
        tr(
            "Vectors are rows, and positions count from 0; · is the matrix product and ⊙ the element-wise "
            "one. σ(a) = 1 / (1 + e<sup>−a</sup>)."
        ),
    ]
    if scope.whole_network:
        sentences.append(
            tr("Softmax is e<sup>score</sup> divided by the sum of them all, and log is the natural one.")
        )
    if scope.whole_network and scope.backward and scope.formulas:
        sentences.append(tr("Σ<sub>n</sub> adds the rows, and there is only one."))
    return " ".join(sentences)


def answers(exercise: Exercise, scope: Scope) -> Iterator[SheetBlock]:
    title = _numbered(tr("Key: {cell}", cell=exercise.trace.cell.title), exercise)
    yield Heading(title, tr("If you rounded on the way, your last digits may differ."), size=19)
    yield from _passes(exercise.trace, replace(scope, formulas=True), ANSWER_DECIMALS, ANSWER_BOX)


def footer(exercise: Exercise) -> str:
    """The same on a sheet and its key, so that they can be paired again."""
    trace = exercise.trace
    return " · ".join((trace.cell.title, trace.run.material.text.name, f"T = {trace.T}", exercise.origin))


def _numbered(title: str, exercise: Exercise) -> str:
    return title if exercise.variant is None else f"{title} · {exercise.origin}"


def _passes(trace: Trace, scope: Scope, decimals: int | None, box: tuple[int, int]) -> Iterator[SheetBlock]:
    numbers = count(1)

    def is_asked(moment: Moment) -> bool:
        in_cell = moment.ref.block == trace.network.cells[0].name
        return scope.whole_network or (in_cell and not trace.is_share(moment.ref))

    def item(moment: Moment, weight: str = "") -> Item:
        operation = trace.program.operation(moment.ref)
        assert operation
        ref = Ref(weight, operation.name) if weight else moment.ref
        title = tr(trace.weights[weight].title if weight else operation.quantity.title)
        line = equation(trace, operation, weight)
        if not scope.formulas:
            line = f"{symbol(operation.name)} = {WRITING_LINE}"
        caption = f"<b style='color: black'>{next(numbers)}</b>&nbsp; {title}"
        return Item(caption, line, _grid(trace, ref, decimals, box))

    stages = ("forward", "loss", "backward") if scope.backward else ("forward", "loss")
    for (stage, t), moments in groupby(trace.schedule.moments, lambda moment: (moment.stage, moment.t)):
        if stage not in stages:
            continue
        if stage == "backward" and t is None:
            if scope.whole_network:
                yield Heading(tr("Sums over time"), tr("Each weight served every timestep."))
                summing = next(moments)
                yield from (item(summing, weight) for weight in trace.weights)
        elif asked := list(filter(is_asked, moments)):
            yield _heading(trace, scope, stage, t)
            yield from map(item, asked)


def _heading(trace: Trace, scope: Scope, stage: str, t: int | None) -> Heading:
    if t is None:
        counted = int(trace.batch.counted.sum())
        losses = tr("losses are those of all timesteps")
        return Heading(tr("Loss"), f"{losses}; count = {max(counted, 1)}")
    states = trace.cell.states
    if stage == "forward":
        given = []
        if scope.whole_network:
            given.append(_token(trace, "token", trace.batch.xs[0, t]))
            given.append(_token(trace, "target", trace.batch.ts[0, t]))
        given += [f"{symbol(f'{z}_prev')} = {z} (t = {t - 1})" for z in states if t]
        return Heading(f"{tr('Forward')}, t = {t}", "; ".join(given))
    later = [f"{symbol(f'd{z}_prev')} (t = {t + 1})" if t + 1 < trace.T else "0" for z in states]
    given = [f"{symbol(f'd{z}_future')} = {source}" for z, source in zip(states, later, strict=True)]
    if scope.whole_network:
        given.insert(0, f"counted = {int(trace.batch.counted[0, t])}")
    return Heading(f"{tr('Backward')}, t = {t}", "; ".join(given))


def _token(trace: Trace, name: str, number: int) -> str:
    return f"<b style='color: black'>{name} = {number}</b> (“{rich.token(trace.vocabulary[number][:16])}”)"


def _grid(trace: Trace, ref: Ref, decimals: int | None, box: tuple[int, int]) -> NumberGrid:
    cells = [
        ["" if decimals is None else written(value, decimals) for value in row]
        for row in np.atleast_2d(trace.tensor(ref))
    ]
    gates = [gate.name for gate in trace.cell.gates]
    tokens = [f"{number}:{visible(token)}" for number, token in enumerate(trace.vocabulary.tokens)]
    labels = {"V": tokens, f"{len(gates)}H": gates}
    down, across = ["N", "N", *trace.dimensions(ref)][-2:]
    height = max(min(box[1], TALLEST / len(cells)), ANSWER_BOX[1])
    width = max(min(box[0], HALF_PAGE / len(cells[0])), NARROWEST)
    return NumberGrid(
        cells, labels.get(across, []), labels.get(down, []), width, height, shaded=box == GIVEN_BOX
    )
