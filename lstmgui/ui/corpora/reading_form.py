"""The preview's options."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_TEXT_BYTES, MAX_VOCABULARY
from lstmgui.text.corpus import Corpus, Reading
from lstmgui.text.decoding import ENCODINGS
from lstmgui.text.records import NoText
from lstmgui.text.source import Source
from lstmgui.text.tokenizers import TOKENIZERS
from lstmgui.ui.corpora.column_form import ColumnForm
from lstmgui.ui.corpora.kind_form import KindForm, choose_answers, show_name
from lstmgui.ui.theme import px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Choice, Decimal, Whole, button, check, label, row


class ReadingForm(QWidget):
    changed = Signal()

    def __init__(
        self, source: Source, reading: Reading, share: float, second: Source | None, as_before: bool
    ) -> None:
        super().__init__()
        self.second: Source | Path | None = second
        self.second_answers: Path | None = None
        self.kinds = KindForm(self, source, reading, as_before)
        self.columns = ColumnForm(self, reading)
        self._encodings = {name: name for name in (*ENCODINGS, reading.encoding) if name != "auto"}
        self._encoding = Choice(
            "preview.encoding", tr("Encoding"), {}, tr("Change it if the tokens look garbled.")
        )
        self._encoding.setEnabled(source.origin == "file")
        self._tokenizer = Choice("preview.tokenizer", tr("Tokenizer"), {}, tr("What counts as one token."))
        self._name_automatic("auto", "auto")
        self._encoding.show_value(reading.encoding)
        self._tokenizer.show_value(reading.tokenizer)
        tip = tr("Read only so many tokens from the start. The book's chapter 5 reads 1,000.")
        self._first = Whole("preview.max_tokens", tr("First tokens"), 0, MAX_TEXT_BYTES, tip, tr("all"))
        tip = tr("Rarer tokens become <unk>. A smaller vocabulary trains faster.")
        self._cap = Whole("preview.max_vocabulary", tr("Vocabulary cap"), 0, MAX_VOCABULARY, tip, tr("none"))
        for field, value in ((self._first, reading.max_tokens), (self._cap, reading.max_vocabulary)):
            field.setSingleStep(1000)
            field.show_value(value)
            field.valueChanged.connect(self.changed)
        tip = tr("Text that is never trained on. Its loss shows whether the model learns or only memorises.")
        kinds = {"share": tr("End of the text"), "file": tr("A second file")}
        self._held_out = Choice("preview.held_out", tr("Held-out"), kinds, tip)
        self._held_out.show_value("file" if second else "share")
        self._share = Decimal("preview.share", tr("Held-out share in per cent"), 0, 90, 1, tip, tr("none"))
        self._share.show_value(round(100 * share, 8))
        self._per_cent = label("%")
        self._file = button("preview.second_file", tr("Choose…"), self._choose_second)
        self._file.setAutoDefault(False)
        self.clean = check("preview.clean", tr("Remove what the publisher added"), reading.clean)
        self._model_reading: Reading | None = None
        self._free = reading

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(px(7))
        fields = (
            *self.kinds.fields,
            self.columns.field,
            self._encoding,
            self._tokenizer,
            self._first,
            self._cap,
            self._held_out,
        )
        self._captions = {each: label(each.accessibleName(), 12, muted=True) for each in fields}
        for place, each in enumerate(fields):
            grid.addWidget(self._captions[each], place, 0)
            grid.addWidget(each, place, 1)
        grid.addLayout(row((self._share, 1), self._per_cent, self._file), len(fields), 1)
        grid.setColumnMinimumWidth(1, px(200))
        for signal in (
            self._encoding.activated,
            self._tokenizer.activated,
            self._share.valueChanged,
            self.clean.toggled,
            self.kinds.changed,
            self.columns.changed,
        ):
            signal.connect(self.changed)
        self._held_out.activated.connect(self._switch_held_out)
        self.kinds.changed.connect(self._show_kind)
        self._show_held_out()
        self._show_kind()

    def _show_kind(self) -> None:
        needed = {each: self.kinds.needed(each) for each in self.kinds.fields}
        for each, shown in (needed | {self.columns.field: self.columns.needed}).items():
            each.setVisible(shown)
            self._captions[each].setVisible(shown)

    def show_refusal(self, error: UserError) -> None:
        if isinstance(error, NoText):
            self.columns.show_refusal(error)
            self._show_kind()

    @property
    def share(self) -> float:
        return round(self._share.value() / 100, 10)

    @property
    def reading(self) -> Reading:
        fixed = self._model_reading
        reading = Reading(
            fixed.tokenizer if fixed else self._tokenizer.value(),
            self._encoding.value(),
            self.clean.isChecked(),
            self._first.value(),
            fixed.max_vocabulary if fixed else self._cap.value(),
        )
        return self.columns.applied(replace(reading, sheet=self._free.sheet))

    def hold_to(self, model_reading: Reading | None) -> None:
        """A model's vocabulary fixes the tokenizer and the cap; with None the user's choices come back."""
        if model_reading and not self._model_reading:
            self._free = self.reading
        if model_reading or self._model_reading:
            shown = model_reading or self._free
            self._tokenizer.show_value(shown.tokenizer)
            self._cap.show_value(shown.max_vocabulary)
        self._model_reading = model_reading
        self._tokenizer.setEnabled(not model_reading)
        self._cap.setEnabled(not model_reading)

    def show_resolved(self, corpus: Corpus) -> None:
        """Say what "automatic" turned out to be."""
        reading = corpus.reading
        self.columns.show_read(corpus)
        self._show_kind()
        asked, share = self.reading, tr("Some of the pairs") if reading.pairs else tr("End of the text")
        share = tr("Some of the lines") if reading.lines else share
        self.kinds.show_resolved(reading)
        self._held_out.set_options({"share": share, "file": tr("A second file")})
        self._name_automatic(
            reading.encoding if asked.encoding == "auto" else "auto",
            reading.tokenizer if asked.tokenizer == "auto" else "auto",
        )

    def _name_automatic(self, encoding: str, tokenizer: str) -> None:
        tokenizers = {key: tr(title) for key, title in TOKENIZERS.items()}
        for choice, options, found in (
            (self._encoding, self._encodings, encoding),
            (self._tokenizer, tokenizers, tokenizer),
        ):
            title = tr("Auto") if found == "auto" else tr("Auto: {found}", found=options.get(found, found))
            choice.set_options({"auto": title} | options)

    def _switch_held_out(self) -> None:
        if self._held_out.value() == "file":
            self._choose_second()
        else:
            self.second = None
            self.changed.emit()
        self._show_held_out()

    def _choose_second(self) -> None:
        def chosen(path: Path, answers: Path | None = None) -> None:
            if self.kinds.kind.name == "files" and answers is None:
                choose_answers(self, path.name, partial(chosen, path))
                return
            self.second, self.second_answers = path, answers
            self._show_held_out()
            self.changed.emit()

        dialogs.choose_file(self, tr("Choose the held-out text"), dialogs.text_filters(), chosen)

    def _show_held_out(self) -> None:
        second = self.second
        self._held_out.show_value("file" if second else "share")
        self._file.setVisible(bool(second))
        self._share.setVisible(not second)
        self._per_cent.setVisible(not second)
        if second:
            show_name(self._file, second.name)
