"""The preview's options for labelled examples. It shows only those that the file at hand has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.layouts import holds_recordings
from lstmgui.kinds.labels.reading import LABELS_FROM, LabelReading
from lstmgui.kinds.labels.split import HELD_OUT_SHARE
from lstmgui.readers.decoding import ENCODINGS
from lstmgui.readers.source import Source
from lstmgui.readers.tables.questions import excerpt
from lstmgui.tokens.tokenizers import TOKENIZERS
from lstmgui.ui.corpora.pane import PaneStart, options_grid
from lstmgui.ui.kinds.tokens.form import show_name
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Choice, Decimal, button, label, row

_AUTOMATIC = {"labels_from": "", "column": "", "label_column": "", "encoding": "auto", "tokenizer": "auto"}


class LabelForm(QWidget):
    changed = Signal()

    def __init__(self, start: PaneStart) -> None:
        super().__init__()
        self._start: LabelReading = replace(start.reading, max_tokens=0)
        self.second: Source | Path | None = start.second
        self._choices = {
            "labels_from": Choice("preview.labels_from", tr("Labels from"), {}),
            "column": Choice("preview.text_column", tr("Column of texts"), {}),
            "label_column": Choice("preview.label_column", tr("Column of labels"), {}),
            "encoding": Choice(
                "preview.encoding", tr("Encoding"), {}, tr("Change it if the tokens look garbled.")
            ),
            "tokenizer": Choice("preview.tokenizer", tr("Tokenizer"), {}, tr("What counts as one token.")),
        }
        tip = tr("Examples that are never trained on. They show whether the model learns or only memorises.")
        ways = {"share": tr("Some of each label"), "file": tr("A second file")}
        self._held_out = Choice("preview.held_out", tr("Held-out"), ways, tip)
        self._held_out.activated.connect(self._switch_held_out)
        self._share = Decimal("preview.share", tr("Held-out share in per cent"), 0, 90, 1, tip, tr("none"))
        self._share.show_value(round(100 * (HELD_OUT_SHARE if start.share is None else start.share), 8))
        self._share.valueChanged.connect(self.changed)
        self._per_cent = label("%")
        self._file = button("preview.second_file", tr("Choose…"), self._choose_second)
        self._file.setAutoDefault(False)
        fields = [*self._choices.values(), self._held_out]
        grid, self._captions = options_grid(self, fields)
        grid.addLayout(row((self._share, 1), self._per_cent, self._file), len(fields), 1)

        is_text = not holds_recordings(start.source)
        self._options: dict[str, dict[str, str]] = {name: {} for name in self._choices}
        if len(start.source.parts) > 1:
            self._options["labels_from"] = {key: tr(title) for key, title in LABELS_FROM.items()}
        if is_text:
            self._options["encoding"] = {name: name for name in ENCODINGS}
            self._options["tokenizer"] = {key: tr(title) for key, title in TOKENIZERS.items()}
        for name, choice in self._choices.items():
            given = getattr(self._start, name)
            if given != _AUTOMATIC[name] and (is_text or name == "labels_from"):
                self._options[name].setdefault(given, given)
            self._show_options(name)
            choice.show_value(given)
            choice.activated.connect(self.changed)
        self._show_second()

    @property
    def share(self) -> float:
        return round(self._share.value() / 100, 10)

    @property
    def reading(self) -> LabelReading:
        return replace(self._start, **{name: choice.value() for name, choice in self._choices.items()})

    def hold_to(self, share: float | None) -> None:
        """A kept model decides its tokenizer and its held-out share. With None, they are free again."""
        self._choices["tokenizer"].setEnabled(share is None)
        self._share.setEnabled(share is None)
        if share is not None:
            self._share.show_value(round(100 * share, 8))

    def show_read(self, corpus: Labelled) -> None:
        """Say what "automatic" turned out to be."""
        self.offer_columns(corpus.headings)
        for name, choice in self._choices.items():
            is_automatic = choice.value() == _AUTOMATIC[name]
            self._show_options(name, getattr(corpus.reading, name) if is_automatic else "")

    def offer_columns(self, headings: Sequence[str]) -> None:
        for name in ("column", "label_column"):
            self._options[name] = {heading: excerpt(heading, 28) for heading in headings}
            self._show_options(name)

    def _show_options(self, name: str, found: str = "") -> None:
        choice = self._choices[name]
        options = self._options[name]
        automatic = tr("Auto: {found}", found=options[found]) if found in options else tr("Auto")
        choice.set_options({_AUTOMATIC[name]: automatic} | options)
        for part in (choice, self._captions[choice]):
            part.setVisible(bool(options))

    def _show_second(self) -> None:
        self._held_out.show_value("file" if self.second else "share")
        self._file.setVisible(bool(self.second))
        self._share.setVisible(not self.second)
        self._per_cent.setVisible(not self.second)
        if self.second:
            show_name(self._file, self.second.name)

    def _switch_held_out(self) -> None:
        if self._held_out.value() == "file":
            self._choose_second()
            self._show_second()  # until one is chosen
        else:
            self._take_second(None)

    def _choose_second(self) -> None:
        dialogs.choose_file(self, tr("Choose the held-out text"), dialogs.text_filters(), self._take_second)

    def _take_second(self, second: Path | None) -> None:
        self.second = second
        self._show_second()
        self.changed.emit()
