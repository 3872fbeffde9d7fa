"""Writing a cell: its states and weights, its forward lines and its backward lines, reviewed at each key."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QLineEdit, QMenu, QPushButton, QWidget

from lstmgui.data.settings import NearMiss, Settings
from lstmgui.equations import cell_file
from lstmgui.equations.cell_file import worded
from lstmgui.equations.definition import LONGEST_TITLE, Definition
from lstmgui.equations.review import review
from lstmgui.equations.roles import gates_of
from lstmgui.i18n import tr
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.storage.cell_text import CellText
from lstmgui.ui.cell import notes
from lstmgui.ui.cell.coach import Coach
from lstmgui.ui.cell.lines_edit import LinesEdit
from lstmgui.ui.cell.undo import Field, show_versions, wipes_out_text
from lstmgui.ui.documents.opener import Opener
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.draft import Draft
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Item, button, card, column, label, named, problem_label, row
from lstmgui.ui.widgets.panel import Panel


class CellWorkspace(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.documents.changed)
        self._context = context
        self._documents = context.documents
        self._shown: tuple[CellText, tuple[CellText, ...]] | None = None  # a draft's text and earlier ones
        self._in_fields: CellText  # the same text, as the fields give it back
        self._last_changed: list[Field] = []
        self._title = named(QLineEdit(maxLength=LONGEST_TITLE), "cell.title", tr("The cell's title"))
        self._title.setFont(font(14, bold=True))
        self._states = named(
            QLineEdit(), "cell.parts.states", tr("States"), tr("Each is (N, H), and h is the first.")
        )
        self._states.setFont(font(14, mono=True))
        self._weights = LinesEdit("cell.parts.weights", tr("Weights"), "Wx = E H")
        self._weights.setToolTip(
            tr("A line may say how its weight starts: “gain = H, start 1”, or “Wh = H H, start identity”.")
        )
        self._forward = LinesEdit("cell.forward.lines", tr("Forward"), "h = tanh(x @ Wx + h_prev @ Wh + b)")
        self._backward = LinesEdit("cell.backward.lines", tr("Backward"))
        self._parts_problem = named(problem_label(), "cell.parts.problem", tr("Mistakes"))
        self._forward_problem = named(problem_label(), "cell.forward.problem", tr("Mistakes"))
        self._forward_reads, self._backward_reads = (label(size=12, muted=True, wrap=True) for _ in range(2))
        for each in (self._forward_reads, self._backward_reads, self._parts_problem, self._forward_problem):
            each.setMargin(1)  # for the underscores
        self._coach = Coach(self._backward)
        tip = tr("Replaces these lines by the chain rule's. Ctrl+Z brings yours back.")
        self._derive = _small("cell.backward.derive", tr("Derive it"), self._derive_backward, tip)
        self._clear = _small("cell.backward.clear", tr("Clear"), partial(self._backward.replace_all, ""))
        self._use = button(
            "cell.use", tr("Use this cell"), partial(dialogs.attempt, self, self._use_cell), look="primary"
        )
        self._use.setToolTip(tr("Start a model with it, to step, train and compare."))
        self.setLayout(column(self._heading(), (row((self._left(), 1), (self._right(), 1)), 1)))
        for edit in (self._title, self._states, self._weights, self._forward, self._backward):
            edit.textChanged.connect(self._edited)
        for lines in (self._weights, self._forward):
            lines.cursorPositionChanged.connect(self._show_problems)
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo)

    def _heading(self) -> QLayout:
        start = button("cell.start", tr("Start from"), None)
        menu = QMenu(self)
        start.setStyleSheet("QPushButton { padding-right: 22px }")
        start.setMenu(menu)
        opener = self._context.shared(Opener)
        for cells in (BUILT_IN_CELLS, cell_file.EXAMPLES):
            for cell in map(cell_file.cell_named, cells):
                menu.addAction(tr(cell_file.lines_of(cell).title), partial(opener.edit_cell, Draft.of(cell)))
            menu.addSeparator()
        blank = Definition(tr(cell_file.UNTITLED), ("h",), (("Wx", "E H"), ("Wh", "H H"), ("b", "H")), "")
        menu.addAction(tr("A blank cell"), partial(opener.edit_cell, Draft.untouched(blank)))
        opening = button("cell.open", tr("Open…"), opener.open_cell)
        saving = button("cell.save", tr("Save"), lambda: self._context.requested.emit("save"))
        return row((self._title, 1), start, opening, saving, self._use)

    def _left(self) -> QLayout:
        states = row(
            label(tr("States"), 12, bold=True),
            (self._states, 1),
            _small("cell.parts.add_state", tr("Add a state"), self._add_state),
        )
        add = _small("cell.parts.add_weight", tr("Add a weight"), self._add_weight)
        weights = row(label(tr("Weights"), 12, bold=True), None, add)
        parts = _card(
            "cell.parts", tr("States and weights"), states, weights, (self._weights, 1), self._parts_problem
        )
        title = _title(tr("Forward"), colours().forward)
        forward = _card(
            "cell.forward",
            tr("Forward"),
            title,
            self._forward_reads,
            (self._forward, 1),
            self._forward_problem,
        )
        return column((parts, 2), (forward, 3))

    def _right(self) -> QWidget:
        heading = row(_title(tr("Backward"), colours().backward), None, self._clear, self._derive)
        return _card(
            "cell.backward", tr("Backward"), heading, self._backward_reads, (self._backward, 1), self._coach
        )

    def refresh(self) -> None:
        draft = self._documents.current.edited_cell
        if (draft.text, draft.earlier) == self._shown:
            return
        versions = [self._by_field(each) for each in (*draft.earlier, draft.text)]
        for field in versions[-1]:
            show_versions(field, [each[field] for each in versions])
        self._last_changed = _differing(versions[-2], versions[-1]) if draft.earlier else []
        self._shown = draft.text, draft.earlier
        self._in_fields = self._read()
        self._show_review()

    def _by_field(self, text: CellText) -> dict[Field, str]:
        return {
            self._title: text.definition.title,
            self._states: text.states,
            self._weights: text.weights,
            self._forward: text.definition.forward,
            self._backward: text.definition.backward,
        }

    def _read(self) -> CellText:
        states = self._states.text()
        weights = self._weights.text
        definition = Definition(
            self._title.text(),
            notes.states_in(states),
            tuple(notes.weights_in(weights).values()),
            self._forward.text,
            self._backward.text,
            notes.starts_in(weights),
        )
        return CellText(definition, states, weights)

    @property
    def _typed(self) -> Definition:
        return self._in_fields.definition

    def _edited(self) -> None:
        # Qt reports a change of text even when the text has only been coloured.
        if self._shown is None or (text := self._read()) == self._in_fields:
            return
        document = self._documents.current
        draft = document.edited_cell
        old, new = self._by_field(self._in_fields), self._by_field(text)
        self._last_changed = _differing(old, new)
        if any(wipes_out_text(old[field], new[field]) for field in self._last_changed):
            draft = draft.remembering()
        self._in_fields = text
        self._keep(replace(draft, text=replace(text, toml=draft.text.toml)))
        self._show_review()
        self._documents.changed.emit()

    def _keep(self, draft: Draft) -> None:
        self._documents.current.draft = draft
        self._shown = draft.text, draft.earlier

    def _undo(self) -> None:
        """For when no field has the keys, as after a click on a button."""
        for field in self._last_changed:
            field.setFocus()
            field.undo()

    def _show_review(self) -> None:
        found = review(self._typed)
        states = self._typed.states
        self._weights.show_notes(notes.weight_notes(found, list(notes.weights_in(self._weights.text))))
        self._forward.show_notes(notes.line_notes(found, "forward"))
        self._backward.show_notes(notes.line_notes(found, "backward"))
        if found.backward:
            tints = {gate.name: colours().gates[gate.colour] for gate in gates_of(found) if gate.title}
            for lines in (self._forward, self._backward):
                lines.show_tints(tints | {f"d{name}": tint for name, tint in tints.items()})
        forward, backward = notes.signatures(states)
        self._forward_reads.setText(forward)
        self._backward_reads.setText(backward)
        self._show_problems()
        self._coach.show_review(found)
        self._derive.setEnabled(found.true is not None)
        self._clear.setEnabled(bool(self._typed.backward))
        self._use.setEnabled(not found.mistakes)
        self._use.setText(tr("Use it, wrong as it is") if found.wrong_results else tr("Use this cell"))

    def _show_problems(self) -> None:
        found = review(self._typed)
        for shown, lines, parts in (
            (self._parts_problem, self._weights, ("title", "states", "weights")),
            (self._forward_problem, self._forward, ("forward",)),
        ):
            marked = {number: note.words for number, note in lines.notes.items() if note.verdict}
            others = [worded(each.remark) for each in found.mistakes if each.part in parts]
            number = lines.line_number if lines.line_number in marked else min(marked, default=0)
            words = (
                tr("Line {number}: {words}", number=number, words=marked[number])
                if marked
                else "".join(others[:1])
            )
            if lines is self._forward and not found.mistakes and found.unused:
                words = tr("Nothing uses {names}.", names=", ".join(found.unused))
            if lines is self._weights and not words:
                words = notes.zero_gain_words(found)
            shown.setText(words)
            shown.setVisible(bool(words))

    def _add_state(self) -> None:
        state = notes.fresh_name(review(self._typed), ("c", "m"))
        self._states.setText(", ".join((*self._typed.states, state)))
        self._forward.write_line(f"{state} = {state}_prev")

    def _add_weight(self) -> None:
        self._weights.write_line(f"{notes.fresh_name(review(self._typed), ('U', 'Q', 'R'))} = H H")

    def _derive_backward(self) -> None:
        self._keep(self._documents.current.edited_cell.remembering())  # however little is going to change
        self._backward.replace_all(review(self._typed).true_text)

    def _use_cell(self) -> None:
        settings = self._context.session.run.settings
        draft = self._documents.current.draft
        if not draft or draft.definition == settings.cell:
            self._context.show("step")
            return
        wanted = replace(settings, cell=draft.definition)
        try:
            wanted.check_forget_bias()
        except NearMiss as error:
            without = partial(self._start, replace(wanted, forget_bias=0.0))
            dialogs.ask(self, str(error), {tr("Use a forget bias of 0"): without})
        else:
            self._start(wanted)

    def _start(self, settings: Settings) -> None:
        session = self._context.session
        session.start_anew(settings, session.run.material)
        self._context.show("step")


def _differing(old: dict[Field, str], new: dict[Field, str]) -> list[Field]:
    return [field for field in new if new[field] != old[field]]


def _small(name: str, text: str, clicked: Callable[[], object], tip: str = "") -> QPushButton:
    made = button(name, text, clicked, tip)
    made.setFont(font(12))
    made.setStyleSheet(f"QPushButton {{ padding: {px(2)}px {px(8)}px }}")
    return made


def _title(text: str, colour: str) -> QLabel:
    made = label(text, bold=True)
    made.setStyleSheet(f"color: {colour}")
    return made


def _card(name: str, title: str, *items: Item) -> QFrame:
    return named(card(column(*items, spacing=4, margin=8)), name, title)
