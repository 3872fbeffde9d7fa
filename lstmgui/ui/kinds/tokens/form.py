"""The preview's options for a text."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_TEXT_BYTES, MAX_VOCABULARY
from lstmgui.readers.decoding import ENCODINGS
from lstmgui.readers.reading import Reading
from lstmgui.readers.records import NoText
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.reading import TokenReading
from lstmgui.tokens.tokenizers import TOKENIZERS
from lstmgui.ui.corpora.pane import PaneStart, options_grid
from lstmgui.ui.kinds.tokens.column_form import ColumnForm
from lstmgui.ui.kinds.tokens.held_out_form import HeldOutForm
from lstmgui.ui.widgets.controls import Choice, Whole, check


class TokenForm(QWidget):
    changed = Signal()

    def __init__(self, start: PaneStart, share: float, share_title: str, own_fields: list[QWidget]) -> None:
        super().__init__()
        reading: TokenReading = start.reading
        self._free = reading  # as the user had it, before a kept model fixed some of it
        self._model_reading: TokenReading | None = None
        self._columns = ColumnForm(self, reading)
        self._encodings = {name: name for name in (*ENCODINGS, reading.encoding) if name != "auto"}
        self._encoding = Choice(
            "preview.encoding", tr("Encoding"), {}, tr("Change it if the tokens look garbled.")
        )
        self._encoding.setEnabled(start.source.origin == "file")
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
        self.held_out = HeldOutForm(self, share, tr(share_title), tip)
        self.clean = check("preview.clean", tr("Remove what the publisher added"), reading.clean)

        fields = [*own_fields, self._columns.field, self._encoding, self._tokenizer]
        fields += [self._first, self._cap, self.held_out.field]
        grid, self._captions = options_grid(self, fields)
        grid.addLayout(self.held_out.details, len(fields), 1)
        for signal in (
            self._encoding.activated,
            self._tokenizer.activated,
            self.held_out.share_changed,
            self.clean.toggled,
            self._columns.changed,
        ):
            signal.connect(self.changed)
        self.held_out.show_second(start.second)
        self._show_columns()

    @property
    def reading(self) -> TokenReading:
        fixed = self._model_reading
        reading = replace(
            self._free,
            tokenizer=fixed.tokenizer if fixed else self._tokenizer.value(),
            max_vocabulary=fixed.max_vocabulary if fixed else self._cap.value(),
            encoding=self._encoding.value(),
            clean=self.clean.isChecked(),
            max_tokens=self._first.value(),
        )
        return self._columns.applied(reading)

    def hold_to(self, model_reading: Reading | None) -> None:
        """A model's vocabulary fixes the tokenizer and the cap; with None the user's choices come back."""
        assert model_reading is None or isinstance(model_reading, TokenReading)
        if model_reading and not self._model_reading:
            self._free = self.reading
        if model_reading or self._model_reading:
            shown = model_reading or self._free
            self._tokenizer.show_value(shown.tokenizer)
            self._cap.show_value(shown.max_vocabulary)
        self._model_reading = model_reading
        self._tokenizer.setEnabled(not model_reading)
        self._cap.setEnabled(not model_reading)

    def choose_column(self, name: str) -> None:
        self._columns.choose(name)

    def show_resolved(self, corpus: TokenCorpus) -> None:
        """Say what "automatic" turned out to be."""
        asked = self.reading
        found = corpus.reading
        self._columns.show_read(corpus)
        self._show_columns()
        self._name_automatic(
            found.encoding if asked.encoding == "auto" else "auto",
            found.tokenizer if asked.tokenizer == "auto" else "auto",
        )

    def show_refusal(self, error: UserError) -> None:
        if isinstance(error, NoText):
            self._columns.show_refusal(error)
            self._show_columns()

    def _show_columns(self) -> None:
        self._columns.field.setVisible(self._columns.needed)
        self._captions[self._columns.field].setVisible(self._columns.needed)

    def _name_automatic(self, encoding: str, tokenizer: str) -> None:
        tokenizers = {key: tr(title) for key, title in TOKENIZERS.items()}
        for choice, options, found in (
            (self._encoding, self._encodings, encoding),
            (self._tokenizer, tokenizers, tokenizer),
        ):
            title = tr("Auto") if found == "auto" else tr("Auto: {found}", found=options.get(found, found))
            choice.set_options({"auto": title} | options)
