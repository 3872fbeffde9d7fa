"""What an encoder and a decoder answer as they train, and where the first answer's attention lies."""

from collections.abc import Sequence
from html import escape

from lstmgui.i18n import tr
from lstmgui.kinds.pairs.codec import PairCodec, pair_codec
from lstmgui.kinds.pairs.predict import MarkedAnswer
from lstmgui.training.run import Run
from lstmgui.training.sample import Sample
from lstmgui.ui.kinds.pairs.attention_map import AttentionMap
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, font_px, px
from lstmgui.ui.train.sample_card import TEXT_WIDTH, TextCard
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.answers import answer_mark

MAP_WIDTH = 10


class AnswersCard(TextCard):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("What it answers"))
        self._map = AttentionMap("train.attention")
        self.row.addWidget(self._map, MAP_WIDTH)

    def width_for(self, run: Run) -> int:
        attends = run.model.network.attention is not None
        self._map.setVisible(attends)
        return TEXT_WIDTH + MAP_WIDTH if attends else TEXT_WIDTH

    def show_samples(self, run: Run, seen: list[Sample]) -> None:
        answers: tuple[MarkedAnswer, ...] = seen[-1].output
        self.text.setHtml(marked_table(answers, pair_codec(run.material), 13))
        self._map.set_message("" if answers else tr("This needs the model's text."))
        if not answers:
            self.figure.set_legend()
            return
        first = answers[0]
        self.figure.set_legend(
            tr("held-out questions") if first.held_out else tr("questions that it trains on")
        )
        if first.attention is not None:
            self._map.show_attention(first.attention, first.question, first.tokens, run.material.vocabulary)


def marked_table(answers: Sequence[MarkedAnswer], codec: PairCodec, size: float, truths: bool = True) -> str:
    """A row for each question; with `truths`, a wrong answer has the right one beside it."""
    rows = []
    for each in answers:
        colour, sign = answer_mark(each.right)
        answer = rich.coloured(f"{sign}&nbsp;<b>{escape(codec.text(each.tokens))}</b>", colour)
        if truths and not each.right:
            answer += rich.coloured(f" ({escape(codec.text(each.truth))})", colours().muted)
        question = escape(codec.text(each.question))
        rows.append(f"<tr><td style='padding-right: {px(8)}px'>{question}</td><td>{answer}</td></tr>")
    return f"<table cellspacing={px(1)} style='font-size: {font_px(size)}px'>{''.join(rows)}</table>"
