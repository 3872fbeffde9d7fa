"""Lines that a model wrote, with a mark on those that it copied."""

from collections.abc import Sequence
from html import escape

from lstmgui.i18n import tr
from lstmgui.text.tokenizers import pieces
from lstmgui.training.material import Material
from lstmgui.training.sample import Line
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich

COPIED = "*"


def copied_key() -> str:
    return rich.key(tr("copied from the training data"), colours().backward, COPIED)


def in_a_row(lines: Sequence[Line], material: Material) -> str:
    """Rich text."""

    def shown(line: Line) -> str:
        text = escape("".join(pieces(map(material.vocabulary.__getitem__, line.tokens), material.tokenizer)))
        return rich.coloured(text + COPIED, colours().backward) if line.copied else text

    return rich.coloured(" ↵ ", colours().muted).join(map(shown, lines))
