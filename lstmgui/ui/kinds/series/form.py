"""The options of a series' preview. Each but the first few appears once the table calls for it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from lstmgui.i18n import mark, tr
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.readers.archives import is_workbook
from lstmgui.readers.decoding import ENCODINGS
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source
from lstmgui.readers.tables.questions import ALL_ROWS, Question, excerpt
from lstmgui.ui.corpora.pane import options_grid
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.controls import Choice, Decimal, named

ANSWERS = {
    "dates": {
        "day-first": mark("Day first"),
        "month-first": mark("Month first"),
        "year-first": mark("Year first"),
        "mixed": mark("Swapped up to the 12th"),
        "spreadsheet": mark("A spreadsheet's day numbers"),
        "steps": mark("Plain numbers"),
    },
    "decimal": {"point": mark("Decimal point"), "comma": mark("Decimal comma")},
}
_NAME = Qt.ItemDataRole.UserRole
_LONGEST = 26


@dataclass(frozen=True)
class Offers:
    """What a table has to choose from."""

    numbers: list[str]
    groups: dict[str, list[str]]  # the columns that could filter its rows, with their values
    sheets: tuple[str, ...]


class SeriesForm(QWidget):
    changed = Signal()

    def __init__(self, source: Source, reading: SeriesReading, share: float) -> None:
        super().__init__()
        self.reading, self._offers = reading, Offers([], {}, ())
        self._asked: set[str] = set()
        titles = {
            "sheet": tr("Sheet"),
            "column": tr("Column to forecast"),
            "dates": tr("Dates"),
            "decimal": tr("Numbers"),
            "encoding": tr("Encoding"),
        }
        self._choices = {name: Choice(f"series.{name}", title, {}) for name, title in titles.items()}
        for name, choice in self._choices.items():
            choice.activated.connect(partial(self._pick, name))
        self._is_text_file = source.origin == "file" and not is_workbook(source.data)
        tip = tr("The model also reads the past of these columns. It forecasts only the one above.")
        self._inputs = named(QListWidget(), "series.inputs", tr("More inputs"), tip)
        self._inputs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._inputs.setStyleSheet(
            f"QListWidget::indicator:unchecked {{ border: 1px solid {colours().muted} }}"
        )
        self._inputs.itemChanged.connect(self._tick)
        tip = tr("Read only the rows of one stock, one shop or one station.")
        self._filter = Choice("series.filter", tr("Filter"), {}, tip)
        self._value = Choice("series.value", tr("equal to"), {}, tip)
        self._filter.activated.connect(self._pick_filter)
        self._value.activated.connect(self._pick_value)
        tip = tr("The newest rows are never trained on. Forecasts are scored on them.")
        self.share = Decimal("series.share", tr("Held-out end (%)"), 0, 90, 5, tip, tr("none"))
        self.share.show_value(round(100 * share, 8))
        self.share.valueChanged.connect(self.changed)

        sheet, column, *rest = self._choices.values()
        fields = (sheet, column, self._inputs, self._filter, self._value, *rest, self.share)
        _, self._captions = options_grid(self, fields)
        self._show()

    def answer(self, field: str, value: object) -> None:
        self.change({field: value})

    def change(self, options: dict[str, object]) -> None:
        reading = self.reading.changed(options)
        is_another_grid = reading != self.reading and options.keys() & {"sheet", "encoding"}
        if is_another_grid or options.get("column") == "":  # the headings may be others
            reading = replace(reading, column="", inputs=(), where="", time_column="")
        if reading.sheet != self.reading.sheet:
            reading = replace(reading, header_row=None, first_row=0, last_row=0)
        inputs = tuple(name for name in reading.inputs if name != reading.column)
        self.reading = replace(reading, inputs=inputs)
        self._show()
        self.changed.emit()

    def show_table(self, offers: Offers | None, found: Reading | None, question: Question | None) -> None:
        """`found` has what the table decided by itself."""
        self._offers = offers or self._offers
        if found:
            self.reading = replace(self.reading, column=found.column, sheet=found.sheet)
        if question:
            self._asked.add(question.field)
            if question.field == "sheet":
                self._offers = Offers([], {}, tuple(question.choices))
        self._show()

    def _pick(self, field: str, _: int) -> None:
        self.answer(field, self._choices[field].value())

    def _tick(self) -> None:
        items = map(self._inputs.item, range(self._inputs.count()))
        self.answer("inputs", tuple(i.data(_NAME) for i in items if i.checkState() == Qt.CheckState.Checked))

    def _pick_filter(self) -> None:
        column = self._filter.value()
        groups = self._offers.groups
        self.answer("where", f"{column}={groups[column][0]}" if column in groups else column)

    def _pick_value(self) -> None:
        earlier = self.reading.where.rpartition("\n")[0]
        self.answer("where", f"{earlier}\n{self._filter.value()}={self._value.value()}".strip())

    def _show(self) -> None:
        reading, offers = self.reading, self._offers
        options = {
            "sheet": _named(offers.sheets),
            "column": _named(offers.numbers),
            **{field: {key: tr(title) for key, title in titles.items()} for field, titles in ANSWERS.items()},
            "encoding": {"auto": tr("Auto")}
            | {name: name for name in (*ENCODINGS, reading.encoding) if name != "auto"},
        }
        for field, choice in self._choices.items():
            value = getattr(reading, field)
            choice.set_options(options[field] if value else {"": tr("Choose…")} | options[field])
            choice.show_value(value)
        column, _, value = reading.where.rpartition("\n")[2].partition("=")
        everything = {"": tr("All rows")}
        if "where" in self._asked or reading.where == ALL_ROWS:  # then that is an answer too
            everything = ({} if column else {"": tr("Choose…")}) | {ALL_ROWS: tr("All rows")}
        self._filter.set_options(everything | _named(offers.groups))
        self._filter.show_value(column)
        self._value.set_options(_named(offers.groups.get(column, [value])))
        self._value.show_value(value)
        self._show_inputs([name for name in offers.numbers if name != reading.column])
        needed: dict[QWidget, object] = {
            self._choices["sheet"]: len(offers.sheets) > 1,
            self._choices["column"]: offers.numbers,
            self._inputs: reading.column and self._inputs.count(),
            self._filter: offers.groups,
            self._value: column in offers.groups,
            **{self._choices[field]: getattr(reading, field) or field in self._asked for field in ANSWERS},
            self._choices["encoding"]: self._is_text_file,
        }
        for each, shown in needed.items():
            each.setVisible(bool(shown))
            self._captions[each].setVisible(bool(shown))

    def _show_inputs(self, names: list[str]) -> None:
        inputs = self._inputs
        with QSignalBlocker(inputs):
            if names != [inputs.item(k).data(_NAME) for k in range(inputs.count())]:
                inputs.clear()
                for name in names:
                    QListWidgetItem(excerpt(name, _LONGEST), inputs).setData(_NAME, name)
            for k, name in enumerate(names):
                ticked = name in self.reading.inputs
                inputs.item(k).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        if names:
            inputs.setFixedHeight(min(len(names), 4) * inputs.sizeHintForRow(0) + 2 * inputs.frameWidth())


def _named(names: Iterable[str]) -> dict[str, str]:
    return {name: excerpt(name, _LONGEST) for name in names}
