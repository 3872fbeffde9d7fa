"""The preview's options for labelled examples. It shows only those that the file at hand has."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.layouts import holds_recordings
from lstmgui.kinds.labels.reading import LABELS_FROM, LabelReading
from lstmgui.kinds.labels.split import HELD_OUT_SHARE
from lstmgui.readers.decoding import ENCODINGS
from lstmgui.readers.tables.questions import excerpt
from lstmgui.tokens.tokenizers import TOKENIZERS
from lstmgui.ui.corpora.pane import PaneStart, options_grid
from lstmgui.ui.kinds.tokens.held_out_form import HeldOutForm
from lstmgui.ui.widgets.controls import Choice

_AUTOMATIC = {"labels_from": "", "column": "", "label_column": "", "encoding": "auto", "tokenizer": "auto"}


class LabelForm(QWidget):
    changed = Signal()

    def __init__(self, start: PaneStart) -> None:
        super().__init__()
        self._start: LabelReading = replace(start.reading, max_tokens=0)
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
        share = HELD_OUT_SHARE if start.share is None else start.share
        self.held_out = HeldOutForm(self, share, tr("Some of each label"), tip)
        self.held_out.share_changed.connect(self.changed)
        fields = [*self._choices.values(), self.held_out.field]
        grid, self._captions = options_grid(self, fields)
        grid.addLayout(self.held_out.details, len(fields), 1)
        self.held_out.show_second(start.second)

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

    @property
    def reading(self) -> LabelReading:
        return replace(self._start, **{name: choice.value() for name, choice in self._choices.items()})

    def hold_to(self, share: float | None) -> None:
        """A kept model decides its tokenizer and its held-out share. With None, they are free again."""
        self._choices["tokenizer"].setEnabled(share is None)
        self.held_out.hold_to(share)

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
