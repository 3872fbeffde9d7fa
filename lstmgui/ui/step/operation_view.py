"""One operation: its equation, numbers, reason and picture. Its neighbours and its source on demand."""

from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import Qt

from lstmgui.i18n import mark, tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import notation, summaries
from lstmgui.stepping.arithmetic import Number, Term, explain, value_of
from lstmgui.stepping.pictures.choice import picture_of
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
# The type of the equation, its numbers and its sentence: in a large card, and in a small or shared one.
ROOMY, COMPACT = (24, 14, 14), (18, 12, 12)
TIGHT = (14, 12, 12)  # a long equation, where it would crowd out its picture
ROOMY_FROM = 400  # the card's width and height
LEAST_LISTING = 56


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
        roomy = not listing and min(self.width(), self.height()) >= px(ROOMY_FROM)
        sizes = ROOMY if roomy else COMPACT
        self._edit.setVisible(listing == "code" and bool(operation and operation.block == self.stepper.block))
        if operation is None:
            self._picture.show_picture(None)
            self._body.show_below(None)  # first, or Qt would lay the text out for too little room
            self._text.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
            self._draw_batch(trace, ROOMY[-1] if self.height() >= px(250) else COMPACT[-1])
            self._body.show_below(None)  # the new title may have another height
            return
        title = tr(operation.quantity.title)
        self._title.setText(self.of_layer(trace, title) if operation.block == self.stepper.block else title)
        ref = self.focused(trace, operation.at())
        term = explain(trace, ref)
        picture = None if listing else picture_of(trace, ref, self.stepper.row, term)
        needed = least_height(picture) if picture else px(LEAST_LISTING)
        room = self._body.room() - needed
        self._draw_operation(trace, operation, ref, term, sizes)
        if self._text_height() > room:  # the sentence gives way, and becomes the title's tooltip
            self._draw_operation(trace, operation, ref, term, sizes, explained=False)
        if picture and self._text_height() > room:
            self._draw_operation(trace, operation, ref, term, TIGHT, explained=False)
        if picture and self._text_height() > room:  # even so there is no room for the picture
            self._draw_operation(trace, operation, ref, term, sizes)
            picture = None
        self._picture.show_picture(picture)
        # Above a picture the text fits, but a scroll bar left over would narrow it until it did not.
        scrolling = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if picture else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self._text.setVerticalScrollBarPolicy(scrolling)
        if listing:  # steady, so that the list does not jump
            below = self._source if listing == "code" else self._equations
            self._body.show_below(below, max(0, min(max(px(88), self._text_height()), room)))
        else:
            self._body.show_below(self._picture if picture else None, self._text_height())
        if self._text.verticalScrollBar().isVisible():  # measuring has laid it out as if there were none
            self._text.document().setTextWidth(self._text.viewport().width())
        if listing == "code":
            self._source.show_operation(operation)

    def _text_height(self) -> int:
        """At the card's width: the text's own lags behind a resize, and is less beside a scroll bar."""
        document = self._text.document()
        if document.textWidth() != self._body.width():
            document.setTextWidth(self._body.width())
        return round(document.size().height()) + 2

    def _draw_operation(
        self,
        trace: Trace,
        operation: Operation,
        ref: Ref,
        term: Term | None,
        sizes: tuple[int, int, int],
        explained: bool = True,
    ) -> None:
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
            paragraph(equation, min(sizes[0], COMPACT[0]) if tied else sizes[0], gaps[0]),
            paragraph(working, sizes[1], gaps[1]),
            paragraph(rich.coloured(escape(why), colours().muted), sizes[2], gaps[2]),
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

    def _draw_batch(self, trace: Trace, size: int) -> None:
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
