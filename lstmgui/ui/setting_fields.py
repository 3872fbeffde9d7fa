"""An input for each setting, with a tooltip that teaches."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox

from lstmgui.data.settings import DTYPES, MAX_SEED, Settings
from lstmgui.equations.definition import Definition
from lstmgui.i18n import mark, tr
from lstmgui.limits import MAX_SIZES
from lstmgui.ui.cell_choice import CellChoice
from lstmgui.ui.widgets.controls import Choice, Decimal, Whole, check

Input = Choice | Whole | Decimal | QCheckBox


@dataclass(frozen=True)
class Field:
    title: str
    tip: str
    make: Callable[[str, str, str], Input]  # from object name, title and tip


def _size(letter: str, title: str, tip: str) -> Field:
    return Field(title, tip, lambda name, title, tip: Whole(name, title, 1, MAX_SIZES[letter], tip))


def _decimal(title: str, tip: str, least: float, most: float, step: float, least_text: str = "") -> Field:
    return Field(
        title, tip, lambda name, title, tip: Decimal(name, title, least, most, step, tip, tr(least_text))
    )


def _choice(title: str, tip: str, options: dict[str, str]) -> Field:
    def make(name: str, title: str, tip: str) -> Choice:
        return Choice(name, title, {key: tr(text) for key, text in options.items()}, tip)

    return Field(title, tip, make)


def _switch(title: str, tip: str) -> Field:
    return Field(title, tip, lambda name, title, tip: check(name, title, tip=tip))


OPTIMIZER_TITLES = {"adam": "Adam", "sgd": "SGD", "book-adam": mark("Book's Adam")}
FIELDS = {
    "cell": Field(
        mark("Cell"),
        mark(
            "The RNN rewrites its whole state at every step. "
            "The LSTM and the GRU have gates that let a state last."
        ),
        CellChoice,
    ),
    "N": _size(
        "N",
        mark("Batch size"),
        mark(
            "How many places in the data are read at once. More rows give a steadier gradient. "
            "Keeps the weights."
        ),
    ),
    "T": _size(
        "T",
        mark("Timesteps"),
        mark(
            "How many steps each row reads in one iteration, and so how far back a gradient can reach. "
            "Keeps the weights."
        ),
    ),
    "E": _size(
        "E",
        mark("Embedding"),
        mark("How many numbers stand for one token (D in the book's code). Changing it needs new weights."),
    ),
    "H": _size(
        "H",
        mark("Hidden units"),
        mark(
            "How many numbers the cell remembers. Twice the units take about four times as long. "
            "Needs new weights."
        ),
    ),
    "layers": _size(
        "layers",
        mark("Layers"),
        mark("How many cells are stacked. Each reads the h of the one below. Needs new weights."),
    ),
    "reverse": _switch(
        mark("Reversed"),
        mark(
            "The encoder reads the question backwards, so that its beginning is close to the answer's. "
            "Needs new weights."
        ),
    ),
    "peeky": _switch(
        mark("Peeky"),
        mark("The decoder sees the encoder's last h at every step, not only the first. Needs new weights."),
    ),
    "attention": _switch(
        mark("Attention"),
        mark("At each step the decoder looks back over the whole question. Needs new weights."),
    ),
    "bidirectional": _switch(
        mark("Both directions"),
        mark("A second cell in each layer reads from the end to the start. Needs new weights."),
    ),
    "pool": _choice(
        mark("Answers from"),
        mark(
            "The label is worked out from the cell's last h, or from the mean of its h over all timesteps. "
            "Needs new weights."
        ),
        {"last": mark("Last h"), "mean": mark("Mean h")},
    ),
    "predict": _choice(
        mark("Predicts"),
        mark(
            "The next value itself, or its change from the last. With a trend or a price only changes can be "
            "learnt. Auto forecasts the change, and reads the value too where that helps. Needs new weights."
        ),
        {"auto": mark("Auto"), "level": mark("Level"), "change": mark("Change")},
    ),
    "dropout": _decimal(
        mark("Dropout"),
        mark(
            "The share of units that training sets to 0 at random, which hinders memorising. "
            "Held-out scores and generated text use all of them. Keeps the weights."
        ),
        0,
        1,
        0.1,
        mark("off"),
    ),
    "tie": _switch(
        mark("Tied weights"),
        mark(
            "The output layer scores tokens with the embedding itself, transposed. "
            "Needs E = H and new weights."
        ),
    ),
    "optimizer": _choice(
        mark("Optimiser"),
        mark(
            "SGD steps against the gradient, as in the book, and needs a rate of about 0.1 to 20. "
            "Adam sizes each weight's step for it, and likes about 0.01. "
            "The book's Adam differs only in the small constant that keeps it from dividing by zero."
        ),
        OPTIMIZER_TITLES,
    ),
    "lr": _decimal(
        mark("Learning rate"),
        mark(
            "The size of each update. Too low crawls; too high makes the loss jump about. Keeps the weights."
        ),
        0,
        1e30,
        0.001,
    ),
    "lr_decay": _decimal(
        mark("Rate decay"),
        mark(
            "After an epoch whose held-out loss is no new best, the learning rate is divided by this. "
            "The book uses 4."
        ),
        1,
        1000,
        1,
        mark("off"),
    ),
    "clip": _decimal(
        mark("Clip at"),
        mark(
            "A gradient longer than this is shortened to it, so one explosion cannot wreck the weights. "
            "0 is off."
        ),
        0,
        1e30,
        0.25,
        mark("off"),
    ),
    "valid_fraction": _decimal(
        mark("Held-out share"),
        mark(
            "The end of the text is kept out of training, to see whether the model learns or only memorises."
        ),
        0,
        0.9,
        0.05,
        mark("none"),
    ),
    "seed": Field(
        mark("Seed"),
        mark(
            "Picks the initial weights, what dropout drops and the order of pairs. "
            "The same seed and settings give the same run, bit for bit."
        ),
        lambda name, title, tip: Whole(name, title, 0, MAX_SEED, tip),
    ),
    "forget_bias": _decimal(
        mark("Forget bias"),
        mark(
            "Where the forget gate's bias starts (a GRU's update gate's). "
            "At 0 half the memory is lost at every "
            "step; at 3, only 5%."
        ),
        -100,
        100,
        0.5,
    ),
    "weight_scale": _decimal(
        mark("Weight scale"),
        mark("Multiplies the cell's initial matrices. Above 1 gradients tend to explode, below 1 to vanish."),
        0,
        1000,
        0.25,
    ),
    "init": _choice(
        mark("Start as"),
        mark("The book starts embeddings a hundred times smaller, which makes the first iterations slower."),
        {"unit": mark("Default"), "book": mark("The book")},
    ),
    "dtype": _choice(
        mark("Precision"),
        mark("float32 keeps about 7 digits and is faster; float64 keeps about 16."),
        {name: name for name in DTYPES},
    ),
    "stateful": _switch(
        mark("Stateful"),
        mark("Each batch starts from the state that the last one ended in. Off, each starts from zero."),
    ),
}


def make_input(setting: str, prefix: str = "setting") -> Input:
    field = FIELDS[setting]
    return field.make(f"{prefix}.{setting}", tr(field.title), tr(field.tip))


def read_input(widget: Input) -> object:
    return widget.isChecked() if isinstance(widget, QCheckBox) else widget.value()


def show_setting(widget: Input, settings: Settings, setting: str, written: Iterable[Definition] = ()) -> None:
    """`written` are cells to offer beside the usual ones."""
    value = getattr(settings, setting)
    if isinstance(widget, QCheckBox):
        widget.setChecked(value)
        return
    if isinstance(widget, CellChoice):
        widget.offer((*written, value))
    widget.show_value(value)
