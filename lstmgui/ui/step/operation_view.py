"""One operation: its equation, numbers, reason and picture. Its neighbours and its source on demand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import NamedTuple

from PySide6.QtCore import Qt

from lstmgui.i18n import mark, tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import notation, summaries
from lstmgui.stepping.arithmetic import Number, Term, explain, value_of
from lstmgui.stepping.pictures.choice import picture_of
from lstmgui.stepping.pictures.forms import Picture
from lstmgui.stepping.program import Operation
from lstmgui.stepping.trace import Trace
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.step.card_body import CardBody
from lstmgui.ui.step.equation_list import EquationList
from lstmgui.ui.step.linked_text import LinkedText, paragraph, tinted_symbols
from lstmgui.ui.step.picture.view import PictureView, least_height
from lstmgui.ui.step.source_view import SourceView
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import button, card, column, holding, label, named, row

LISTINGS = {"equations": mark("Equations"), "code": mark("Code")}
ROOMY_FROM = 400  # the card's width and height
LEAST_LISTING = 56
ABOVE_LISTING = 88  # the text's least height there, so that the list does not jump from step to step


class TypeSizes(NamedTuple):
    equation: int
    numbers: int
    sentence: int


ROOMY = TypeSizes(24, 14, 14)  # in a large card
COMPACT = TypeSizes(18, 12, 12)  # in a small card, or above a listing
TIGHT = TypeSizes(14, 12, 12)  # where a long equation would crowd out its picture


class TextForm(NamedTuple):
    """One way to write an operation's text."""

    sizes: TypeSizes
    explained: bool  # or else the sentence is only the title's tooltip


WriteText = Callable[[TextForm], None]


class OperationView(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._title = named(label(size=12, bold=True, wrap=True), "step.operation.title", tr("Operation"))
        self._title.setIndent(px(2))
        self._text = LinkedText("step.working", tr("Equation, numbers and explanation"), self.stepper)
        self._equations, self._source = EquationList(context), SourceView("step.source", tr("Source code"))
        self._picture = PictureView(context)
        self._offered = context.shared(Offered)
        self._offered.changed.connect(self.invalidate)
        self._buttons = {}
        for key, title in LISTINGS.items():
            made = self._buttons[key] = button(f"step.listing.{key}", tr(title), partial(self._toggle, key))
            made.setCheckable(True)
            made.setFont(font(11))
            made.setStyleSheet(f"QPushButton {{ color: {colours().muted}; padding: 1px 7px }}")
        tip = tr("Open this cell's lines in the editor.")
        self._edit = button("step.listing.edit", tr("Edit…"), partial(context.show, "cell"), tip)
        self._edit.setFont(font(11))
        self._edit.setStyleSheet(f"QPushButton {{ color: {colours().muted}; padding: 1px 7px }}")
        heading = row((self._title, 1), self._edit, *self._buttons.values(), spacing=3)
        self._body = CardBody(holding(heading), self._text, (self._picture, self._equations, self._source))
        self._body.resized.connect(self.invalidate)
        body = column(self._body, margin=6)
        self.setLayout(column(named(card(body), "step.operation", tr("Operation"))))

    def _toggle(self, key: str) -> None:
        self.stepper.show_listing("" if self.stepper.listing == key else key)

    def draw(self, trace: Trace) -> None:
        operation = self.stepper.operation
        may_list = operation is not None and not self.stepper.predicting
        listing = self.stepper.listing if may_list else ""
        for key, made in self._buttons.items():
            made.setEnabled(may_list)
            made.setChecked(key == listing)
            made.setVisible(bool(listing) or self._offered.shows(made.objectName(), made.text()))
        self._edit.setVisible(listing == "code" and bool(operation and operation.block == self.stepper.block))
        if operation is None:
            self._draw_batch(trace)
            return
        title = tr(operation.quantity.title)
        self._title.setText(self.of_layer(trace, title) if operation.block == self.stepper.block else title)
        ref = self.focused(trace, operation.at())
        term = explain(trace, ref)
        write = partial(self._write_operation, trace, operation, ref, term)
        if listing:
            self._draw_with_listing(write, listing)
        else:
            self._draw_with_picture(write, picture_of(trace, ref, self.stepper.row, term))
        if self._text.verticalScrollBar().isVisible():  # measuring has laid it out as if there were none
            self._text.document().setTextWidth(self._text.viewport().width())
        if listing == "code":
            self._source.show_operation(operation)

    def _draw_with_listing(self, write: WriteText, listing: str) -> None:
        room = self._body.room() - px(LEAST_LISTING)
        forms = [TextForm(COMPACT, explained=True), TextForm(COMPACT, explained=False)]
        self._write_first_that_fits(write, forms, room)
        self._show_picture(None)
        wanted = max(px(ABOVE_LISTING), self._text_height())
        below = self._source if listing == "code" else self._equations
        self._body.show_below(below, max(0, min(wanted, room)))

    def _draw_with_picture(self, write: WriteText, picture: Picture) -> None:
        """The text shrinks to make room for the picture. If that is not enough, the text has the card."""
        room = self._body.room() - least_height(picture)
        sizes = ROOMY if min(self.width(), self.height()) >= px(ROOMY_FROM) else COMPACT
        in_full = TextForm(sizes, explained=True)
        forms = [in_full, TextForm(sizes, explained=False), TextForm(TIGHT, explained=False)]
        if self._write_first_that_fits(write, forms, room):
            self._show_picture(picture)
            self._body.show_below(self._picture, self._text_height())
        else:
            write(in_full)
            self._show_picture(None)
            self._body.show_below(None, self._text_height())

    def _write_first_that_fits(self, write: WriteText, forms: list[TextForm], room: int) -> bool:
        """False if none fits. The last one is then left on show."""
        for form in forms:
            write(form)
            if self._text_height() <= room:
                return True
        return False

    def _show_picture(self, picture: Picture | None) -> None:
        self._picture.show_picture(picture)
        # Above a picture the text fits, but a scroll bar left over would narrow it until it did not.
        scrolling = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if picture else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self._text.setVerticalScrollBarPolicy(scrolling)

    def _text_height(self) -> int:
        """At the card's width: the text's own lags behind a resize, and is less beside a scroll bar."""
        document = self._text.document()
        if document.textWidth() != self._body.width():
            document.setTextWidth(self._body.width())
        return round(document.size().height()) + 2

    def _write_operation(
        self, trace: Trace, operation: Operation, ref: Ref, term: Term | None, form: TextForm
    ) -> None:
        sizes, explained = form
        equation = notation.equation(trace, operation, self.stepper.weight, tinted_symbols(trace))
        tied = operation.accumulates and len(trace.network.uses[ref.block]) > 1
        why = tr(operation.quantity.why)
        if tied:
            why = tr(
                "This weight is tied: it has two uses at every timestep. Its gradient is the sum of both."
            )
        working = self._uses(trace, ref) if tied else self._working(trace, ref, term)
        working = working.replace(" × ", "&nbsp;×&nbsp;").replace(" = ", " =&nbsp;")
        gaps = (6, 8, 12) if sizes == ROOMY else (1, 2, 4)
        parts = [
            paragraph(equation, min(sizes.equation, COMPACT.equation) if tied else sizes.equation, gaps[0]),
            paragraph(working, sizes.numbers, gaps[1]),
            paragraph(rich.coloured(escape(why), colours().muted), sizes.sentence, gaps[2]),
        ]
        self._title.setToolTip("" if explained else rich.tooltip(why))
        if not explained:
            del parts[-1]
        elif self.stepper.details:
            names = [operation.name, *([] if operation.accumulates else operation.reads)]
            shapes = [(name, trace.dimensions(replace(ref, name=name))) for name in names]
            written = (f"{notation.symbol(name)}&nbsp;{rich.shape(shape)}" for name, shape in shapes if shape)
            parts.append(paragraph("&nbsp; ".join(written), 11, 3))
        self._text.show_html("".join(parts))

    def _ends(self, trace: Trace, ref: Ref) -> tuple[str, str]:
        """The element's name and its value."""
        head = self._text.link_to(trace, ref, notation.label(trace, replace(ref, t=None)))
        return head, f"<b>{self._text.link_to(trace, ref, notation.number(value_of(trace, ref)))}</b>"

    def _working(self, trace: Trace, ref: Ref, term: Term | None) -> str:
        text = self._text
        head, result = self._ends(trace, ref)
        if term is None:
            return f"{head} = {result} &nbsp;{rich.coloured(tr('set by the what-if'), colours().what_if)}"
        if isinstance(term, Number) and term.ref:
            return f"{head} = {text.link_to(trace, term.ref, notation.label(trace, term.ref))} = {result}"
        working = notation.Working(lambda value, source, html: text.link_to(trace, source, html), terms=2)
        return f"{head} = {working.write(term)} = {result}"

    def _uses(self, trace: Trace, ref: Ref) -> str:
        head, result = self._ends(trace, ref)
        terms = (
            f"({notation.number(total)})<sub>&nbsp;{block}</sub>"
            for block, total in summaries.by_use(trace, ref).items()
        )
        return f"{head} = {' + '.join(terms)} = {result}"

    def _draw_batch(self, trace: Trace) -> None:
        self._body.show_below(None)  # first, or Qt would lay the text out for too little room
        self._show_picture(None)
        sizes = ROOMY if self.height() >= px(250) else COMPACT
        self._write_batch(trace, sizes.sentence)
        self._body.show_below(None)  # the new title may have another height

    def _write_batch(self, trace: Trace, size: int) -> None:
        if trace.own:
            self._title.setText(tr("Your own input"))
            paragraphs: tuple[str, ...] = (
                tr("It is one row, read from a zero state and without dropout. It never trains the model."),
            )
        else:
            self._title.setText(tr("A new batch"))
            paragraphs = views_of(trace.run).about_batch(trace)
        paragraphs += (f"<b>{tr('Press → to run the first timestep.')}</b>",)
        self._text.show_html("".join(paragraph(each, size, size - 7) for each in paragraphs))
