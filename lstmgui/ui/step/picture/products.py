"""A vector times a matrix, an outer product, and a row that leaves a table."""

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF

from lstmgui.i18n import tr, tr_count
from lstmgui.nn.functions import Array
from lstmgui.stepping.notation import number
from lstmgui.stepping.pictures.forms import (
    Contribution,
    LookupPicture,
    OuterPicture,
    Patch,
    ProductPicture,
    Ruler,
)
from lstmgui.ui.step.lettering import LEFT, RIGHT, TextRun
from lstmgui.ui.step.painting import arrow
from lstmgui.ui.step.picture.canvas import Canvas, DrawnGrid, windowed
from lstmgui.ui.step.picture.waterfall import Summand, paint_waterfall, summands
from lstmgui.ui.theme import blend, px, veil

TALLEST_ROW, WIDEST_CELL = 26, 60
BARS_SHARE = 0.2  # of the width
SHORTEST_BARS = 26


def paint_product(canvas: Canvas, area: QRectF, picture: ProductPicture) -> list[str]:
    gap, line, result = canvas.gap, canvas.line, picture.result
    column = canvas.chosen_column(result.across)
    heights = _heights(canvas, picture, area.height() - 2 * line - px(3) * len(picture.contributions) - gap)
    sizes = zip(heights, picture.contributions, strict=True)
    has_digits = canvas.wants_digits and all(
        height >= canvas.digit_height * len(each.matrix.values) for height, each in sizes
    )
    names = [_left_name(each) for each in picture.contributions]
    label_width = max(canvas.type.width(canvas.formula(each.label, each.sign)) for each in (*names, result))
    digit_width = canvas.digit_width(*picture.patches) if has_digits else 0
    vector_width = max(digit_width, px(13))
    name_width = max(
        _value_width(canvas, result), *(_name_width(canvas, each) for each in picture.contributions)
    )
    left = area.left() + label_width + gap + vector_width + px(14)
    width = area.right() - left - name_width - gap - area.width() * BARS_SHARE
    for_digits = digit_width * len(result.across.places)
    if for_digits <= area.right() - left - name_width - gap - px(SHORTEST_BARS):  # they go before long bars
        width = max(width, for_digits)
    width = max(px(20), min(width, px(WIDEST_CELL) * len(result.across.places)))
    window = _window(result.across, int(width / digit_width + 0.001) if has_digits else None)
    bars = QRectF(QPointF(left + width + gap + name_width, area.top()), area.bottomRight())
    bars.setWidth(min(bars.width(), px(220)))

    def lane(x: float, its_width: float) -> QRectF:
        return QRectF(x, top, its_width, height)

    top, parts, terms = area.top() + line, [], picture.terms(column)
    for each, height, its_terms in zip(picture.contributions, heights, terms, strict=True):
        matrix = canvas.grid(lane(left, width), windowed(each.matrix, window), picks=True)
        canvas.light(matrix.column(column - window.start))
        name = _left_name(each)
        if each.vector:
            vector = canvas.grid(lane(left - px(14) - vector_width, vector_width), each.vector)
            canvas.light(vector.area)
            canvas.write(lane(area.left(), label_width), canvas.formula(name.label, name.sign), RIGHT)
            canvas.gate_stripes(lane(left - px(4), 2), each.matrix.down)
            canvas.say(lane(left - px(14), px(12)), "·")
            _name_matrix(canvas, lane(left + width + gap, name_width), each.matrix)
        else:
            canvas.write(
                lane(area.left(), left - gap - area.left()), canvas.formula(name.label, name.sign), RIGHT
            )
        label = f"{name.label} · {each.matrix.label}" if each.vector else name.label
        parts += summands(lane(bars.left(), bars.width()), its_terms, label)
        top += height + px(3)
    top, height = top + gap, line
    drawn = canvas.grid(lane(left, width), windowed(result, window), picks=True)
    canvas.light(drawn.cell(0, column - window.start))
    canvas.write(
        lane(area.left(), left - gap - area.left()), canvas.formula(result.label, result.sign), RIGHT
    )
    value = result.at(0, column)
    canvas.figure(lane(left + width + gap, name_width), value, bold=True)
    _head_columns(canvas, QRectF(left, area.top(), width, line), drawn, column - window.start)
    _mark_more(canvas, drawn, window, len(result.across.places), area.top())
    if value == float("-inf"):
        return [tr("Padding gets no attention.")]
    count = sum(map(len, terms))
    heading = QRectF(bars.left() - name_width / 2, area.top(), bars.width() + name_width / 2, line)
    in_full = tr_count("only {count} term", "{count} terms add up", count)
    in_short = tr_count("{count} term", "{count} terms", count)
    canvas.say(heading, in_full, in_short, align=RIGHT)
    paint_waterfall(canvas, parts, Summand(lane(bars.left(), bars.width()), result.label, value))
    return _about_product(canvas, picture, column)


def _left_name(contribution: Contribution) -> Patch:
    return contribution.vector or contribution.matrix


def _value_width(canvas: Canvas, result: Patch) -> float:
    """The same for every column, so that hovering moves nothing."""
    if result.values.size > 8:
        return canvas.number_width
    return max(canvas.type.width(number(value, 3), bold=True) for value in result.values[0]) + canvas.gap


def _name_width(canvas: Canvas, contribution: Contribution) -> float:
    if contribution.vector is None:
        return 0
    return canvas.type.width(canvas.formula(contribution.matrix.label)) + canvas.gap


def _heights(canvas: Canvas, picture: ProductPicture, room: float) -> list[float]:
    """Each gets a line for its name. What is left goes to the rows of the matrices."""
    rows = [len(each.matrix.values) for each in picture.contributions]
    pitch = min(room / sum(rows), px(TALLEST_ROW))
    for _ in rows:
        tall = [count for count in rows if count * pitch > canvas.line]
        if tall:
            pitch = min(pitch, (room - canvas.line * (len(rows) - len(tall))) / sum(tall))
    return [max(canvas.line, count * pitch) for count in rows]


def _window(across: Ruler, most: int | None) -> slice:
    """Where digits do not fit in every column, the columns around the learner's."""
    count = len(across.places)
    if most is None or most < 2 or across.token or count <= most:
        return slice(0, count)
    first = min(across.lit // most * most, count - most)
    return slice(first, first + most)


def _mark_more(canvas: Canvas, drawn: DrawnGrid, window: slice, count: int, top: float) -> None:
    """Dots over each side of a matrix on which it goes on."""
    width = canvas.type.width("…") + canvas.gap
    if window.start > 0:
        canvas.say(QRectF(drawn.area.left() - width, top, width, canvas.line), "…")
    if window.stop < count:
        canvas.say(QRectF(drawn.area.right(), top, width, canvas.line), "…")


def height_for_digits(canvas: Canvas, picture: ProductPicture) -> float:
    rows = (len(each.matrix.values) for each in picture.contributions)
    matrices = sum(max(canvas.line, count * canvas.digit_height) + px(3) for count in rows)
    return matrices + 2 * canvas.line + canvas.gap + 1


def _name_matrix(canvas: Canvas, area: QRectF, matrix: Patch) -> None:
    shift = canvas.line / 2 if area.height() >= 2 * canvas.line else 0
    canvas.write(area.translated(0, -shift), canvas.formula(matrix.label), LEFT)
    if shift:
        canvas.write(area.translated(0, shift + 1), canvas.dimensions(matrix.down, matrix.across), LEFT)


def _head_columns(canvas: Canvas, area: QRectF, drawn: DrawnGrid, chosen: int) -> None:
    """The gates, or every column's name if they fit, or else the chosen one's."""
    across = drawn.patch.across
    if across.gates:
        canvas.gate_bands(area, across)
        return
    count, area = len(across.places), area.translated(0, -2)
    pitch = area.width() / count
    names = [across.name(k) for k in range(count)] if pitch >= canvas.type.size * 0.8 else []
    if names and max(canvas.type.width(name, bold=True) for name in names) < pitch - 2:
        for k, name in enumerate(names):
            canvas.token(
                QRectF(area.left() + k * pitch, area.top(), pitch, area.height()), name, k == chosen, 0.5
            )
        return
    name = across.name(chosen)
    width = min(area.width(), canvas.type.width(name, bold=True))
    left = min(max(area.left(), area.left() + (chosen + 0.5) * pitch - width / 2), area.right() - width)
    canvas.token(QRectF(left, area.top(), width, area.height()), name, lit=True)


def _about_product(canvas: Canvas, picture: ProductPicture, column: int) -> list[str]:
    across, H = picture.result.across, canvas.trace.sizes["H"]
    if across.size == 1:
        return []
    own = picture.own_part(column, H)
    if own is not None and H > 1:
        told = {"unit": int(across.places[column]) % H, "part": number(own, 2), "H": H}
        return [
            tr("All {H} units feed this one. Unit {unit}'s own part is {part}.", **told),
            tr("All {H} units feed this one.", H=H),
        ]
    return [tr("The whole column feeds this one number. Hover over another."), tr("Hover over a column.")]


def paint_outer(canvas: Canvas, area: QRectF, picture: OuterPicture) -> list[str]:
    gap, line, result = canvas.gap, canvas.line, picture.result
    row, column = canvas.chosen_row(result.down), canvas.chosen_column(result.across)
    rows = len(result.values)
    top = area.top() + 2 * line + gap
    height = min(area.bottom() - top - 1, px(TALLEST_ROW) * rows)
    has_digits = canvas.wants_digits and height >= canvas.digit_height * rows
    side = canvas.digit_width(*picture.patches) if has_digits else px(13)
    names = canvas.formula(picture.left.label), canvas.formula(picture.top.label)
    label_width = max(canvas.type.width(names[0]), canvas.type.width(names[1]) - side)
    left = area.left() + label_width + gap + side + gap
    bars_width = min(area.width() * BARS_SHARE, px(160)) + canvas.number_width if picture.terms else 1
    width = min(area.right() - left - bars_width, px(WIDEST_CELL) * len(result.across.places))
    window = _window(result.across, int(width / side) if has_digits else None)
    shown = column - window.start

    above = canvas.grid(QRectF(left, area.top() + line, width, line), windowed(picture.top, window), True)
    beside = canvas.grid(QRectF(left - gap - side, top, side, height), picture.left)
    grid = canvas.grid(QRectF(left, top, width, height), windowed(result, window), picks=True)
    _head_columns(canvas, QRectF(left, area.top(), width, line), above, shown)
    _name_rows(canvas, QRectF(area.left(), top, label_width, height), beside, row)
    canvas.write(QRectF(area.left(), area.top() + line, left - gap - area.left(), line), names[1], RIGHT)
    _mark_more(canvas, above, window, len(result.across.places), area.top())
    cell = grid.cell(row, shown)
    if not has_digits:
        canvas.dashes(
            QPointF(left - gap, cell.center().y()), QPointF(cell.left(), cell.center().y()), canvas.theme.text
        )
        canvas.dashes(
            QPointF(cell.center().x(), top - gap), QPointF(cell.center().x(), cell.top()), canvas.theme.text
        )
    for lit in (above.cell(0, shown), beside.cell(row, 0), cell):
        canvas.light(lit)
    if picture.terms is None:
        return [tr("Each cell is its row's number times its column's.")]
    terms = picture.terms(int(result.down.places[row]), int(result.across.places[column]))
    bars = QRectF(
        left + width + 3 * gap, area.top() + line, bars_width - 3 * gap, top + height - area.top() - line
    )
    _add_up_rows(canvas, bars, picture, terms)
    brief = tr("The outer product of row {row}.", row=picture.row)
    if len(terms) == 1:
        return [brief]
    told = {"row": picture.row, "N": len(terms)}
    return [tr("The outer product of row {row}. Those of all {N} rows add up.", **told), brief]


def _name_rows(canvas: Canvas, area: QRectF, drawn: DrawnGrid, chosen: int) -> None:
    """The vector's name, and on an axis of tokens also the chosen one, each in its own half."""
    down, level = drawn.patch.down, drawn.row(chosen).center().y()
    if down.token and area.height() >= 3 * canvas.line:
        top = min(max(area.top(), level - canvas.line / 2), area.bottom() - canvas.line)
        canvas.token(QRectF(area.left(), top, area.width(), canvas.line), down.name(chosen), lit=True)
        other_end = area.bottom() - canvas.line if level < area.center().y() else area.top()
        area = QRectF(area.left(), other_end, area.width(), canvas.line)
    canvas.write(area, canvas.formula(drawn.patch.label), RIGHT)


def _add_up_rows(canvas: Canvas, area: QRectF, picture: OuterPicture, terms: Array) -> None:
    line = canvas.line
    area.setHeight(max(area.height(), 3 * line))
    canvas.say(
        QRectF(area.left(), area.top() - line, area.width(), line),
        tr("this cell, in each row"),
        tr("in each row"),
    )
    lanes = area.adjusted(0, 0, 0, -2 * line - 2)
    pitch = lanes.height() / len(terms)
    own = QRectF(lanes.left(), lanes.top() + picture.row * pitch, lanes.width(), max(pitch, 2))
    canvas.fill(own, blend(canvas.theme.lit, 0.45))
    total = Summand(
        QRectF(area.left(), lanes.bottom() + 2, area.width(), line), picture.result.label, float(terms.sum())
    )
    paint_waterfall(canvas, summands(lanes, terms, picture.result.label), total)
    figure = TextRun(number(total.value, 3), canvas.theme.text, bold=True)
    below = total.lane.translated(0, line)
    if not canvas.write(
        below, (*canvas.formula(picture.result.label), TextRun(" ", canvas.theme.text), figure)
    ):
        canvas.write(below, (figure,))


def paint_lookup(canvas: Canvas, area: QRectF, picture: LookupPicture) -> list[str]:
    gap, line, table = canvas.gap, canvas.line, picture.table
    count = min(len(table.values), int((area.height() - line - 2) / line))
    first = max(0, min(table.down.lit - count // 2, len(table.values) - count))
    lit, pitch = table.down.lit - first, min(px(TALLEST_ROW), (area.height() - line - 2) / count)
    down = replace(table.down, places=table.down.places[first : first + count], lit=lit)
    table = replace(table, values=table.values[first : first + count], down=down)
    names = [f"{down.name(k)}  {place}" for k, place in enumerate(down.places.tolist())]
    label_width = min(area.width() / 4, max(canvas.type.width(name, bold=True) for name in names))
    left, top, leap = area.left() + label_width + 2 * gap, area.top() + line + 1, px(40)
    width = min((area.right() - left - leap - 2) / 2, px(WIDEST_CELL) * len(table.across.places))
    grid = canvas.grid(QRectF(left, top, width, pitch * count), table)
    source = grid.row(lit)
    for others in (
        grid.area.adjusted(0, 0, 0, source.top() - grid.area.bottom()),
        grid.area.adjusted(0, source.bottom() - top, 0, 0),
    ):
        canvas.fill(others, veil(canvas.theme.card, 0.4))
    for k, name in enumerate(names):
        canvas.token(QRectF(area.left(), top + k * pitch, label_width, pitch), name, k == lit)
    heading = (
        *canvas.formula(table.label),
        TextRun("  ", canvas.theme.text),
        *canvas.dimensions(down, table.across),
    )
    canvas.write(QRectF(area.left(), area.top() - 2, 2 * (left - area.left()) + width, line), heading)
    taken = canvas.grid(source.translated(width + leap, 0), picture.result, picks=True)
    ends = [QPointF(x, source.center().y()) for x in (source.right() + gap, taken.area.left() - gap)]
    arrow(canvas.painter, ends, canvas.theme.forward, px(2.5), px(9))
    column = canvas.chosen_column(picture.result.across)
    canvas.light(source)
    canvas.light(taken.cell(0, column))
    above = QRectF(taken.area.left() - leap / 2, source.top() - line - 3, width + leap / 2, line)
    if not canvas.write(above, canvas.element(picture.result, column)):
        canvas.write(above, canvas.formula(picture.result.label))
    count_of_rows = f"{down.size:,}"
    return [
        tr("The token's id picks one of the {count} rows.", count=count_of_rows),
        tr("One of {count} rows.", count=count_of_rows),
    ]
