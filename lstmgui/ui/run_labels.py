"""Naming and colouring the runs of a comparison."""

from collections.abc import Sequence
from html import escape
from itertools import zip_longest

from lstmgui.analysis.variants import differences, has_effect
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.equations.cell_file import title_of
from lstmgui.i18n import tr, tr_count
from lstmgui.ui.setting_fields import FIELDS, OPTIMIZER_TITLES
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich

MOST_PARTS = 3
DECODER_SWITCHES = ("reverse", "attention", "peeky")


def setting_text(name: str, settings: Settings) -> str:
    value = getattr(settings, name)
    if name == "cell":
        return title_of(settings.cell_layer)
    if name == "optimizer":
        return tr(OPTIMIZER_TITLES[value])
    if name == "dtype":
        return str(value)
    if name == "init":
        return tr("The book's initial weights") if value == "book" else tr("Default initial weights")
    if name == "stateful":
        return tr("Stateful") if value else tr("Not stateful")
    if name == "layers":
        return tr_count("{count} layer", "{count} layers", value)
    if name == "tie":
        return tr("Tied weights") if value else tr("Untied weights")
    if name == "reverse":
        return tr("Reversed") if value else tr("Not reversed")
    if name == "attention":
        return tr("Attention") if value else tr("No attention")
    if name == "peeky":
        return tr("Peeky") if value else tr("Not peeky")
    if name == "bidirectional":
        return tr("Both directions") if value else tr("One direction")
    if name == "pool":
        return tr("Last h") if value == "last" else tr("Mean h")
    if name == "predict":
        return {"auto": tr("Auto"), "level": tr("Level"), "change": tr("Change")}[value]
    if name == "dropout" and not value:
        return tr("No dropout")
    if name == "lr_decay" and value == 1:
        return tr("No rate decay")
    if name == "clip" and not value:
        return tr("No clipping")
    return f"{name}={value}" if len(name) == 1 else f"{tr(FIELDS[name].title)} {value:.10g}"


def run_labels(
    variants: Sequence[Settings], materials: Sequence[Material], names: Sequence[str] = ()
) -> list[str]:
    """By their `names`, where they have any, or by what differs; those still alike are numbered."""
    differing = differences(variants)
    several_texts = len({each.text for each in materials}) > 1
    differing = tuple(name for name in differing if name in FIELDS)  # the data decides the kind of network
    labels = []
    for settings, material, name in zip_longest(variants, materials, names):
        told = [each for each in differing if has_effect(each, settings, material)]
        switches = [each for each in told if each in DECODER_SWITCHES]
        if len(switches) > 1:  # name only those that are on
            told = [each for each in told if each not in switches or getattr(settings, each)]
        # If too many settings differ, name those whose values the fewest other runs share.
        shared = {
            each: [getattr(other, each) for other in variants].count(getattr(settings, each)) for each in told
        }
        rarest = sorted(told, key=shared.__getitem__)[:MOST_PARTS]
        parts = [setting_text(each, settings) for each in told if each in rarest]
        if not parts and len(switches) > 1:
            parts = [tr("Plain")]
        if several_texts:
            parts.insert(0, material.text.name)
        label = ", ".join(parts)
        if len(told) > MOST_PARTS:
            label += " …"
        labels.append(name or label)
    return [
        text if text and labels.count(text) == 1 else f"{tr('Run {number}', number=number)}  {text}".strip()
        for number, text in enumerate(labels, 1)
    ]


def run_colour(index: int) -> str:
    return colours().series[index]


def run_key(index: int, text: str, whole_up_to: int = 0) -> str:
    """Rich text that wraps only at its commas, and only if it is long. Japanese would wrap anywhere."""
    pieces = [text] if len(text) <= whole_up_to else text.split(", ")
    parts = (rich.WORD_JOINER.join(part.replace(" ", "\u00a0")) for part in pieces)
    return f"{rich.coloured('●', run_colour(index))}&nbsp;{escape(', '.join(parts))}"
