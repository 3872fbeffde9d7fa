"""The numbers that steer what a model writes."""

from collections.abc import Callable, Iterable

from lstmgui.data.settings import MAX_SEED
from lstmgui.i18n import tr
from lstmgui.limits import MAX_GENERATED_TOKENS, MAX_VOCABULARY
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import Decimal, Whole


def sampling_boxes(prefix: str, names: Iterable[str]) -> dict[str, Whole | Decimal]:
    """By their fields in `Writing`."""
    temperature = tr(
        "Divides the scores. Below 1 is cautious, above 1 is wild, and 0 always takes the likeliest token."
    )
    top_k = tr("Draw only from the k likeliest tokens.")
    top_p = tr("Draw only from the likeliest tokens whose chances add up to this. 1 is off.")
    seed = tr("The same seed gives the same text. Change it for another.")
    length = tr("How many tokens to write.")
    kinds: dict[str, Callable[[str], Whole | Decimal]] = {
        "length": lambda name: Whole(name, tr("Length"), 1, MAX_GENERATED_TOKENS, length),
        "temperature": lambda name: Decimal(name, tr("Temperature"), 0, 100, 0.1, temperature),
        "top_k": lambda name: Whole(name, tr("Top-k"), 0, MAX_VOCABULARY, top_k, tr("off")),
        "top_p": lambda name: Decimal(name, tr("Top-p"), 0.001, 1, 0.05, top_p),
        "seed": lambda name: Whole(name, tr("Seed"), 0, MAX_SEED, seed),
    }
    boxes = {name: kinds[name](f"{prefix}.{name}") for name in names}
    for box in boxes.values():
        box.setFixedWidth(px(84))
    return boxes
