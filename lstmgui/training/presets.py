"""Settings that are known to work together, with the text that they are meant for."""

from dataclasses import dataclass, replace

from lstmgui.i18n import mark
from lstmgui.text.corpus import Corpus, Reading
from lstmgui.text.series import HELD_OUT_SHARE
from lstmgui.training.material import Material
from lstmgui.training.settings import Settings


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    settings: Settings
    builtin: str | None = None  # a built-in corpus to load with it
    download: str | None = None  # or one from the catalogue; with neither, the open corpus stays
    reading: Reading | None = None
    epochs: int | None = None  # how long the book trains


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
BOOK_PAIRS = Reading(tokenizer="char", pairs="auto")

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
        reading=Reading(tokenizer="space", max_tokens=1000),
        epochs=100,
    ),
    "chapter-6": Preset(
        mark("The book's chapter 6"),
        mark("An LSTM on the whole Penn Treebank, for 4 epochs."),
        _CHAPTER_6,
        download="ptb-train",
        reading=Reading(tokenizer="space"),
        epochs=4,
    ),
    "better": Preset(
        mark("The book's better model"),
        mark(
            "Two large LSTM layers with dropout and tied weights, on the whole Penn Treebank. It takes hours."
        ),
        replace(_CHAPTER_6, E=650, H=650, layers=2, dropout=0.5, tie=True, lr_decay=4.0, valid_fraction=0.05),
        download="ptb-train",
        reading=Reading(tokenizer="space"),
        epochs=40,
    ),
    "addition": Preset(
        mark("The book's chapter 7"),
        mark(
            "An encoder and a decoder learn 50,000 sums, for 25 epochs. Try them reversed or not, and peeky."
        ),
        _CHAPTER_7,
        download="addition",
        reading=BOOK_PAIRS,
        epochs=25,
    ),
    "dates": Preset(
        mark("The book's chapter 8"),
        mark("An encoder and a decoder with attention learn to rewrite 50,000 dates, for 10 epochs."),
        replace(_CHAPTER_7, attention=True, H=256),
        download="dates",
        reading=BOOK_PAIRS,
        epochs=10,
    ),
}


def task_settings(corpus: Corpus, base: Settings) -> Settings:
    """Settings for a generated task: one whole episode in each row of a batch, each from a zero state."""
    return replace(
        base,
        N=32,
        T=corpus.period,
        E=16,
        H=32,
        optimizer="adam",
        lr=0.01,
        clip=1.0,
        stateful=False,
        tie=False,
    )


def settings_for(material: Material, base: Settings) -> Settings:
    """What a new model starts with: `base`, but for what this kind of data needs otherwise."""
    base = replace(base, network=material.network)
    if material.series:
        usual = replace(base, N=16, T=24, H=32, optimizer="adam", clip=5.0, tie=False, lr_decay=1.0)
        return replace(usual, lr=rate_for("adam", "series"), valid_fraction=HELD_OUT_SHARE)
    if material.pairs:
        sizes = {"N": 32, "E": 16, "H": 64, "lr": 0.01}
        if material.tokenizer != "char":
            sizes = {"N": 64, "E": 64, "H": 128, "lr": 0.005, "weight_scale": 0.5}  # it overfits less
        return replace(base, **sizes, optimizer="adam", clip=5.0, tie=False)  # type: ignore[arg-type]
    if material.lines and base.N == Settings.N:
        return replace(base, N=64)  # short rows: about as many tokens as a batch of running text
    return task_settings(material.corpus, base) if material.corpus and material.is_task else base


def rate_for(optimizer: str, network: str = "language") -> float:
    """A learning rate that learns. Adam's would leave SGD standing still, and SGD's would wreck Adam."""
    if network == "series":  # at these, the best stretch of training is wide, so where it stops matters less
        return 0.1 if optimizer == "sgd" else 0.005
    return 1.0 if optimizer == "sgd" else Settings.lr
