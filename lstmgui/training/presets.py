"""Settings that are known to work together, with the text that they are meant for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lstmgui.data.registry import kind_learnt_by
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark
from lstmgui.readers.reading import Reading


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    settings: Settings
    builtin: str | None = None  # a built-in corpus to load with it
    download: str | None = None  # or one from the catalogue; with neither, the open corpus stays
    options: Mapping[str, object] = field(default_factory=dict)  # for reading the download
    epochs: int | None = None  # how long the book trains

    @property
    def reading(self) -> Reading:
        return kind_learnt_by(self.settings.network).reading().changed(dict(self.options))


_BOOK = Settings(E=100, H=100, optimizer="sgd", init="book", valid_fraction=0)
_CHAPTER_6 = replace(_BOOK, N=20, T=35, lr=20.0, clip=0.25)
_CHAPTER_7 = replace(
    _BOOK,
    network="seq2seq",
    attention=False,
    N=128,
    E=16,
    H=128,
    optimizer="book-adam",
    lr=0.001,
    valid_fraction=0.1,
)

PRESETS = {
    "by-hand": Preset(
        mark("By hand"),
        mark("One sentence and a model so small that you can check every number on paper."),
        Settings(N=1, T=3, E=2, H=2, optimizer="sgd", lr=1.0, clip=0, dtype="float64", valid_fraction=0),
        builtin="sentence",
    ),
    "quick-start": Preset(
        mark("Quick start"), mark("The defaults, which learn any ordinary text within seconds."), Settings()
    ),
    "chapter-5": Preset(
        mark("The book's chapter 5"),
        mark("An RNN on the first 1,000 words of the Penn Treebank, for 100 epochs."),
        replace(_BOOK, cell="rnn", N=10, T=5, lr=0.1, clip=0),
        download="ptb-train",
        options={"tokenizer": "space", "max_tokens": 1000},
        epochs=100,
    ),
    "chapter-6": Preset(
        mark("The book's chapter 6"),
        mark("An LSTM on the whole Penn Treebank, for 4 epochs."),
        _CHAPTER_6,
        download="ptb-train",
        options={"tokenizer": "space"},
        epochs=4,
    ),
    "better": Preset(
        mark("The book's better model"),
        mark(
            "Two large LSTM layers with dropout and tied weights, on the whole Penn Treebank. It takes hours."
        ),
        replace(_CHAPTER_6, E=650, H=650, layers=2, dropout=0.5, tie=True, lr_decay=4.0, valid_fraction=0.05),
        download="ptb-train",
        options={"tokenizer": "space"},
        epochs=40,
    ),
    "addition": Preset(
        mark("The book's chapter 7"),
        mark(
            "An encoder and a decoder learn 50,000 sums, for 25 epochs. Try them reversed or not, and peeky."
        ),
        _CHAPTER_7,
        download="addition",
        options={"tokenizer": "char"},
        epochs=25,
    ),
    "dates": Preset(
        mark("The book's chapter 8"),
        mark("An encoder and a decoder with attention learn to rewrite 50,000 dates, for 10 epochs."),
        replace(_CHAPTER_7, attention=True, H=256),
        download="dates",
        options={"tokenizer": "char"},
        epochs=10,
    ),
}
