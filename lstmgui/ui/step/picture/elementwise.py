"""Operands that lie place by place over their result, and pieces of a whole."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from lstmgui.i18n import tr
from lstmgui.stepping.pictures.forms import POINT, ElementwisePicture, Patch, PiecesPicture
from lstmgui.ui.step.lettering import CENTRE, LEFT, RIGHT
from lstmgui.ui.step.painting import NO_PEN
from lstmgui.ui.step.picture.canvas import Canvas, DrawnGrid, Span
from lstmgui.ui.step.picture.curve import paint_graph, split_for_graph
from lstmgui.ui.step.picture.waterfall import Summand, paint_waterfall
from lstmgui.ui.theme import px, veil

TALLEST_ROW, WIDEST_CELL, TALLEST_MATRIX = 32, 54, 200
BARS_SHARE = 0.24  # of the width


def has_matrices(picture: ElementwisePicture) -> bool:
    return any(patch.down is not POINT for patch in picture.patches)


def paint_elementwise(canvas: Canvas, area: QRectF, picture: ElementwisePicture) -> list[str]:
    if has_matrices(picture) or picture.result.is_number:
        return _side_by_side(canvas, area, picture)
    gap, result, patches = canvas.gap, picture.result, picture.patches
    column = canvas.chosen_column(result.across)
    bars_width = min(area.width() * BARS_SHARE, px(220))
    if picture.graph:
        area, beside = split_for_graph(canvas, area)
        paint_graph(canvas, beside, picture.graph, column, _curve_colour(canvas, result))
        bars_width = 0
    names = [canvas.formula(patch.label, _sign(patch, picture)) for patch in patches]
    label_width = min(area.width() * 0.4, max(map(canvas.type.width, names)))
    left = area.left() + label_width + gap + 2
    width = area.right() - left - gap - canvas.number_width - bars_width
    width = max(px(16), min(width, px(WIDEST_CELL) * len(result.across.places)))
    spare = area.height() - canvas.line * len(patches)
    between = min(px(7), spare / len(patches))  # sets the terms and the result apart
    pitch = min(px(TALLEST_ROW), (area.height() - between * len(picture.addends)) / len(patches))
    top = area.top() + min(px(8), area.height() - between * len(picture.addends) - pitch * len(patches))
    lanes: dict[Patch, QRectF] = {}
    for group in (*(addend.factors for addend in picture.addends), (result,)):
        for patch in group:
            row = QRectF(left, top + pitch * 0.09, width, pitch * 0.82)
            canvas.write(QRectF(area.left(), top, label_width, pitch), names[len(lanes)], RIGHT)
            if not patch.is_number:
                canvas.light(canvas.grid(row, patch, picks=True).cell(0, column))
            figure = QRectF(row.right() + gap + 2, top, canvas.number_width, pitch)
            if not patch.is_constant:
                canvas.figure(figure, patch.at(0, column), bold=patch is result)
            lanes[patch] = QRectF(figure.right(), row.top(), bars_width - 2, row.height())
            top += pitch
        top += between
    if bars_width and len(picture.addends) > 1:
        _add_up(canvas, picture, lanes, column)
    elif bars_width:
        _compare(canvas, lanes, column)
    return _about(picture, column)


def _sign(patch: Patch, picture: ElementwisePicture) -> str:
    """As in the equation, where ⊙ stands between arrays and × beside a number."""
    patches = picture.patches
    if patch.sign == "=" and picture.addends[0].is_loose:
        return "→"
    if patch.sign != "×":
        return patch.sign
    before = patches[patches.index(patch) - 1]
    return "×" if patch.is_number or before.is_number else "⊙"


def _curve_colour(canvas: Canvas, result: Patch) -> str:
    return canvas.theme.signal(canvas.trace.cell, result.label)


def _add_up(canvas: Canvas, picture: ElementwisePicture, lanes: dict[Patch, QRectF], column: int) -> None:
    parts = []
    for addend in picture.addends:
        first, last = lanes[addend.factors[0]], lanes[addend.factors[-1]]
        if first is not last:  # a bracket gathers the factors of one term
            canvas.rule(first.left() - 2, first.top(), last.bottom())
        lane = first.translated(0, (last.top() - first.top()) / 2).adjusted(3, 0, 0, 0)
        parts.append(Summand(lane, addend.value.label, addend.value.at(0, column)))
    result = picture.result
    paint_waterfall(
        canvas, parts, Summand(lanes[result].adjusted(3, 0, 0, 0), result.label, result.at(0, column))
    )


def _compare(canvas: Canvas, lanes: dict[Patch, QRectF], column: int) -> None:
    """What shares its colours with the result shares its bars' scale too."""
    signed = [patch for patch in lanes if not (patch.is_share or patch.is_number)]
    for patch, lane in lanes.items():
        value = patch.at(0, column)
        if patch.is_share:
            canvas.gauge(lane, patch.label, value, canvas.colour_of_share(patch.label))
        elif patch in signed:
            alike = [abs(each.at(0, column)) for each in signed if each.reach == patch.reach]
            reach = max(alike) if len(alike) > 1 else patch.reach
            span = Span.fitting([-reach, reach], lane.left(), lane.right())
            canvas.rule(span.zero, lane.top() - 1, lane.bottom() + 1)
            canvas.bar(lane, span, patch.label, value)


def _about(picture: ElementwisePicture, column: int) -> list[str]:
    across = picture.result.across
    if across.dimension == "N":
        return [tr("One number for each row of the batch. This is row {row}.", row=across.name(column))]
    if picture.graph and picture.graph.slopes is not None:
        return [tr("The flatter the curve, the less gradient gets through."), tr("Flat lets little through.")]
    if across.size == 1:
        return []
    if across.dimension == "H":
        return [tr("Each unit by itself. This is unit {unit}.", unit=across.name(column))]
    return [tr("Each place by itself. This is {place}.", place=across.name(column))]


def _side_by_side(canvas: Canvas, area: QRectF, picture: ElementwisePicture) -> list[str]:
    line, patches, result = canvas.line, picture.patches, picture.result
    row, column = canvas.chosen_row(result.down), canvas.chosen_column(result.across)
    names = [canvas.formula(patch.label) for patch in patches]
    joint, arrays = px(20), [patch for patch in patches if not patch.is_number]
    narrow = {
        patch: max(0 if patch.is_constant else canvas.number_width, canvas.type.width(name))
        for patch, name in zip(patches, names, strict=True)
        if patch.is_number
    }
    wide = (area.width() - 2 - sum(narrow.values()) - joint * (len(patches) - 1)) / max(1, len(arrays))
    rows = max(len(patch.values) for patch in patches)
    height = min(area.height() - 2 * line - 6, px(TALLEST_MATRIX), px(TALLEST_ROW) * rows)
    left, top = area.left() + 1, area.top() + line + 3
    for patch, name in zip(patches, names, strict=True):
        body = QRectF(left, top, narrow.get(patch, wide), height)
        if patch is not patches[0]:
            canvas.say(QRectF(left - joint, top, joint, height), _sign(patch, picture))
        if not patch.is_constant:
            canvas.write(QRectF(left, area.top(), body.width(), line), name)
        if patch.is_constant:
            canvas.write(body, name)
        elif patch.is_number:
            canvas.figure(body, patch.at(0, 0), CENTRE, bold=patch is result)
        elif result.is_number:
            canvas.grid(body, patch)
        else:
            canvas.light(canvas.grid(body, patch, picks=True).cell(row, column))
            below = QRectF(left, body.bottom() + 3, body.width(), line)
            canvas.figure(below, patch.at(row, column), CENTRE, bold=patch is result)
        left = body.right() + joint
    if result.is_number:
        return [tr("All of its numbers make one length.")]
    place = f"[{result.down.name(row)}, {result.across.name(column)}]"
    return [tr("Each place by itself. This is {place}.", place=place)]


def paint_pieces(canvas: Canvas, area: QRectF, picture: PiecesPicture) -> list[str]:
    line, whole = canvas.line, picture.whole
    result = whole if picture.joins else picture.pieces[0]
    column = canvas.chosen_column(result.across)
    if picture.graph:
        area, beside = split_for_graph(canvas, area)
        paint_graph(canvas, beside, picture.graph, column, _curve_colour(canvas, result))
    area = area.adjusted(2, 0, -2 - canvas.gap, 0)
    area.setHeight(min(area.height(), px(150)))
    height = min(px(26), (area.height() - 2 * line) / 3)
    upper = QRectF(area.left(), area.top() + line + 1, area.width(), height)
    lower = QRectF(area.left(), area.bottom() - line - 3 - height, area.width(), height)
    place = int(result.across.places[column]) + (0 if picture.joins else picture.starts[0])
    if picture.joins:
        drawn = canvas.grid(lower, whole, picks=True)
        room = (area.width() - px(12) * (len(picture.pieces) - 1)) / whole.across.size
        for k, (piece, start) in enumerate(zip(picture.pieces, picture.starts, strict=True)):
            part = QRectF(
                upper.left() + start * room + k * px(12), upper.top(), piece.across.size * room, height
            )
            _funnel(canvas, part, _stretch(drawn, start, piece), piece.label.rpartition("_")[2])
            _light_place(canvas, canvas.grid(part, piece), place - start)
            canvas.write(QRectF(part.left(), area.top() - 2, part.width(), line), canvas.formula(piece.label))
    else:
        named = canvas.formula(whole.label)
        indent = canvas.type.width(named) + canvas.gap
        drawn = canvas.grid(upper.adjusted(indent, 0, 0, 0), whole)
        canvas.write(upper, named, LEFT)
        canvas.gate_bands(QRectF(drawn.area.left(), area.top() + 1, drawn.area.width(), line), whole.across)
        lower.setLeft(drawn.area.left())
        _funnel(canvas, _stretch(drawn, picture.starts[0], result), lower, result.label)
        canvas.light(canvas.grid(lower, result, picks=True).cell(0, column))
    _light_place(canvas, drawn, place)
    below = QRectF(lower.left(), lower.bottom() + 3, lower.width(), line)
    canvas.write(below, canvas.element(result, column))
    if picture.joins:
        return [tr("The pieces are laid end to end. Nothing is computed."), tr("Laid end to end.")]
    first, last = picture.starts[0], picture.starts[0] + result.across.size - 1
    return [tr("Columns {first} to {last} of {name}.", first=first, last=last, name=whole.label)]


def _stretch(whole: DrawnGrid, start: int, piece: Patch) -> QRectF:
    """Where a piece lies in the whole."""
    area, unit = whole.area, whole.area.width() / whole.patch.across.size
    return QRectF(area.left() + start * unit, area.top(), piece.across.size * unit, area.height())


def _light_place(canvas: Canvas, drawn: DrawnGrid, place: int) -> None:
    places = drawn.patch.across.places.tolist()
    if place in places:
        canvas.light(drawn.cell(0, places.index(place)))


def _funnel(canvas: Canvas, upper: QRectF, lower: QRectF, name: str) -> None:
    corners = (upper.bottomLeft(), upper.bottomRight(), lower.topRight(), lower.topLeft())
    shifts = (2, 2, -2, -2)
    canvas.painter.setPen(NO_PEN)
    canvas.painter.setBrush(veil(canvas.theme.signal(canvas.trace.cell, name), 0.16))
    canvas.painter.drawPolygon(
        QPolygonF([corner + QPointF(0, shift) for corner, shift in zip(corners, shifts, strict=True)])
    )
