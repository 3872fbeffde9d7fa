"""Pictures with a bar for each token, weight or timestep."""

import ast

import numpy as np
from msgspec.structs import replace

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.stepping import notation
from lstmgui.stepping.arithmetic import Sum, Term
from lstmgui.stepping.pictures.forms import BarColumn, BarsPicture, Graph, TallyPicture
from lstmgui.stepping.pictures.operands import CHOICES, TIMES, Operands
from lstmgui.stepping.pictures.terms import addends, factors, label_of, written
from lstmgui.stepping.program import names_in

MOST_TOKENS = 30


def softmax_bars(operands: Operands, scores: ast.expr) -> BarsPicture:
    chances = operands.result_row()
    columns = [
        BarColumn(written(scores), operands.of_row(scores)[0]),
        BarColumn(operands.ref.name, chances, is_share=True, sign="→"),
    ]
    return _by_token(operands, operands.dimensions[-1], columns, operands.index[-1], chances)


def loss_bars(operands: Operands, target: ast.expr) -> BarsPicture:
    chances = operands.tensor("p")[operands.row]
    token = int(operands.of_row(target)[0])
    loss = float(operands.tensor(operands.ref.name)[operands.row])
    graph = Graph("−log", lambda p: -np.log(p), chances[[token]], np.array([loss]), (0, 1))
    dimension = operands.dimensions_of("p")[-1]
    picture = _by_token(operands, dimension, [BarColumn("p", chances, is_share=True)], token, chances)
    return replace(picture, graph=graph)


def difference_bars(operands: Operands, node: ast.expr) -> BarsPicture | None:
    """For a sum over the vocabulary that is then scaled, as the gradient of the scores is."""
    terms = addends(factors(node)[0][1])
    if not _has_axes(operands, CHOICES) or len(terms) < 2:
        return None
    columns = [
        BarColumn(written(term), operands.of_row(term)[0], operands.is_share(term), sign)
        for sign, term in terms
    ]
    columns.append(BarColumn(operands.ref.name, operands.result_row(), sign="→"))
    return _by_token(operands, operands.dimensions[-1], columns, operands.index[-1], columns[0].values)


def question_bars(operands: Operands, node: ast.expr) -> BarsPicture | None:
    """For any other value of each token that was read: what goes into it, token by token."""
    if not _has_axes(operands, TIMES):
        return None
    read = [ast.Name(name) for name in names_in(node) if operands.dimensions_of(name) == operands.dimensions]
    columns = [BarColumn(each.id, operands.of_row(each)[0], operands.is_share(each)) for each in read]
    columns.append(BarColumn(operands.ref.name, operands.result_row(), sign="→"))
    return _by_token(operands, operands.dimensions[-1], columns, operands.index[-1], operands.result_row())


def _has_axes(operands: Operands, dimensions: tuple[str, ...]) -> bool:
    """Is the result the batch's rows by one of these dimensions?"""
    return any(operands.dimensions == ["N", each] for each in dimensions)


def _by_token(
    operands: Operands, dimension: str, columns: list[BarColumn], lit: int, strength: Array
) -> BarsPicture:
    in_order = dimension in TIMES
    if in_order:
        listed = np.flatnonzero(operands.trace.batch["read"][operands.row]).tolist()
    else:
        count = min(MOST_TOKENS, len(strength))
        strongest = np.argpartition(-strength, count - 1)[:count]
        listed = strongest[np.argsort(-strength[strongest], kind="stable")].tolist()
    if lit not in listed:
        listed.append(lit)
    name = operands.tokens(dimension) or str

    def of_listed(column: BarColumn) -> BarColumn:
        values = column.values.astype(np.float64)
        rest = float(np.delete(values, listed).sum()) if column.is_share else None
        return replace(column, values=values[listed], rest=rest)

    count = len(listed) if in_order else len(strength)
    names = tuple(map(name, listed))
    return BarsPicture(names, tuple(map(of_listed, columns)), listed.index(lit), count, in_order)


def length_bars(operands: Operands, lengths: ast.expr) -> BarsPicture:
    """Each weight's gradient, and all of them together."""
    network = operands.trace.network
    names = (*(network.weight_labels[name] for name in network.weights), operands.ref.name)
    values = np.append(operands.whole(lengths), operands.tensor(operands.ref.name))
    return BarsPicture(names, (BarColumn(tr("length"), values),), len(names) - 1, len(names), in_order=True)


def limit_bars(operands: Operands, size: ast.expr, limit: ast.expr) -> BarsPicture:
    """A length, its limit, and the length once it is scaled."""
    length = float(operands.whole(size))
    values = np.array([length, float(operands.whole(limit)), length * operands.tensor(operands.ref.name)])
    names = (written(size), written(limit), f"{written(size)} × {operands.ref.name}")
    return BarsPicture(names, (BarColumn(tr("length"), values),), 2, 3, in_order=True)


def mean_tally(operands: Operands, inner: ast.expr) -> TallyPicture:
    places = np.argwhere(operands.trace.batch.counted)

    def name(k: int) -> str:
        return tr("row {row}, t={t}", row=places[k, 0], t=places[k, 1])

    mean = float(operands.tensor(operands.ref.name))
    return TallyPicture(
        written(inner), operands.whole(inner), name, operands.ref.name, mean, is_mean=True, of_losses=True
    )


def axis_tally(operands: Operands, inner: ast.expr, axis: int) -> TallyPicture:
    """The row or the column of which one number is the mean."""
    values = operands.whole(inner)
    if values.ndim == 2:
        values = values[operands.index[0]] if axis == 1 else values[:, operands.index[-1]]
    label = label_of(inner, notation.ATOM)
    mean = float(operands.tensor(operands.ref.name)[operands.index])
    return TallyPicture(
        label_of(inner), values, lambda k: f"{label}[{k}]", operands.ref.name, mean, is_mean=True
    )


def share_tally(operands: Operands, term: Term | None) -> TallyPicture:
    """One number of a weight's gradient, from each timestep's share of it."""
    parts = operands.trace.parts(operands.ref)
    assert parts and isinstance(term, Sum)
    is_tied = len({part.block for part in parts}) > 1

    def name(k: int) -> str:
        return f"{parts[k].block} t={parts[k].t}" if is_tied else f"t={parts[k].t}"

    place = str(list(operands.index))
    label = parts[0].name + place
    reads_backwards = operands.trace.network.blocks[parts[0].block].backwards
    return TallyPicture(
        label,
        term.values,
        name,
        operands.ref.name + place,
        term.value,
        is_mean=False,
        from_first=reads_backwards,
    )
