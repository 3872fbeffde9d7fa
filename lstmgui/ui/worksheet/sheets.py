"""What the worksheet and its answer sheet say, for any cell."""

from collections.abc import Iterator

from lstmgui.i18n import tr
from lstmgui.nn.description import Quantity
from lstmgui.stepping.exercise import ANSWER_DECIMALS, GIVEN_DECIMALS, Exercise, written
from lstmgui.stepping.notation import equation, symbol
from lstmgui.text.vocabulary import visible
from lstmgui.ui.widgets import rich
from lstmgui.ui.worksheet.blocks import GREY, Block, Grid, Heading, Item, Text

GIVEN_BOX, BLANK_BOX, ANSWER_BOX = (41, 17), (54, 25), (41, 15)
TALLEST = 140


def questions(exercise: Exercise) -> Iterator[Block]:
    blank = "_" * 30
    yield Heading(_title(exercise), f"{tr('Your name')} {blank}", size=21)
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
    yield Heading(tr("Given"), _sizes(exercise))
    yield Text(_tokens(exercise), 11, wrap=True)
    for given in sorted(exercise.givens, key=lambda given: -len(exercise.matrix(given.name))):
        yield Item(tr(given.title), symbol(given.name), _grid(exercise, given, GIVEN_DECIMALS, GIVEN_BOX))
    yield from _passes(exercise, None, BLANK_BOX)


def answers(exercise: Exercise) -> Iterator[Block]:
    remark = tr("If you rounded on the way, your last digits may differ.")
    yield Heading(tr("Answer sheet: {cell}", cell=exercise.trace.cell.title), remark, size=21)
    yield from _passes(exercise, ANSWER_DECIMALS, ANSWER_BOX)


def footer(exercise: Exercise) -> str:
    """The same on both sheets, so that they can be paired again."""
    run = exercise.trace.run
    return tr(
        "{cell} · {text} · iteration {iteration} · row {row} · t = {t}",
        cell=exercise.trace.cell.title,
        text=run.material.text.name,
        iteration=run.iteration + 1,
        row=exercise.row,
        t=exercise.t,
    )


def _title(exercise: Exercise) -> str:
    return tr("One {cell} step by hand", cell=exercise.trace.cell.title)


def _sizes(exercise: Exercise) -> str:
    return ", ".join(f"{name} = {size}" for name, size in ({"N": 1} | exercise.trace.model.sizes).items())


def _tokens(exercise: Exercise) -> str:
    def token(name: str) -> str:
        number = exercise.whole(name)
        return f"<b>{name} = {number}</b> (“{rich.token(exercise.trace.vocabulary.tokens[number])}”)"

    return tr(
        "The cell reads {token} and should predict {target}. The loss is a mean over this row's steps: "
        "{counted}, {count}.",
        token=token("token"),
        target=token("target"),
        counted=f"<b>counted&nbsp;=&nbsp;{exercise.whole('counted')}</b>",
        count=f"<b>count&nbsp;=&nbsp;{exercise.whole('count')}</b>",
    )


def _passes(exercise: Exercise, decimals: int | None, box: tuple[int, int]) -> Iterator[Block]:
    titles, stage = {"forward": tr("Forward"), "backward": tr("Backward")}, ""
    for number, operation in enumerate(exercise.operations, 1):
        if operation.stage != stage:
            stage = operation.stage
            yield Heading(titles[stage])
        yield Item(
            f"<b style='color: black'>{number}</b>&nbsp; {tr(operation.quantity.title)}",
            equation(exercise.trace, operation, ""),
            _grid(exercise, operation.quantity, decimals, box),
        )


def _grid(exercise: Exercise, quantity: Quantity, decimals: int | None, box: tuple[int, int]) -> Grid:
    cells = [
        ["" if decimals is None else written(value, decimals) for value in row]
        for row in exercise.matrix(quantity.name)
    ]
    gates = [gate.name for gate in exercise.trace.cell.gates]
    tokens = [f"{number}:{visible(token)}" for number, token in enumerate(exercise.trace.vocabulary.tokens)]
    labels = {"V": tokens, f"{len(gates)}H": gates}
    down, across = ["N", *quantity.dimensions][-2:]
    height = max(min(box[1], TALLEST / len(cells)), ANSWER_BOX[1])
    return Grid(cells, labels.get(across, []), labels.get(down, []), box[0], height, shaded=box == GIVEN_BOX)
