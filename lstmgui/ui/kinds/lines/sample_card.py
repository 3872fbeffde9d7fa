"""Lines that a model wrote, with a mark on those that it copied."""

from html import escape

from lstmgui.i18n import tr
from lstmgui.kinds.lines.predict import marked_lines
from lstmgui.tokens.generator import WrittenLine
from lstmgui.training.run import Run
from lstmgui.ui.kinds.language.passage_view import COPIED
from lstmgui.ui.kinds.language.sample_card import WritingCard
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich

OLDER_LINES = 10


class LinesCard(WritingCard):
    def legend(self) -> str:
        return copied_key()

    def written(self, run: Run, tokens: list[int], is_newest: bool) -> str:
        lines = in_a_row(run, tokens, None if is_newest else OLDER_LINES)
        return lines or super().written(run, tokens, is_newest)


def copied_key() -> str:
    return rich.key(tr("copied from the training data"), colours().backward, COPIED)


def in_a_row(run: Run, tokens: list[int], most: int | None = None) -> str:
    """The whole lines among the tokens, as rich text."""

    def shown(line: WrittenLine) -> str:
        text = escape(run.material.tokens.as_text(line.tokens))
        return rich.coloured(text + COPIED, colours().backward) if line.copied else text

    lines = marked_lines(run, [], tokens)[:most]
    return rich.coloured(" ↵ ", colours().muted).join(map(shown, lines))
