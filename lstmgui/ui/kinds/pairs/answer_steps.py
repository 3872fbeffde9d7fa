"""An answer token by token: what the decoder read and wrote, by itself and under teacher forcing."""

import math

from lstmgui.i18n import tr
from lstmgui.kinds.pairs.answering import Answer
from lstmgui.kinds.pairs.replies import Reply, first_slip
from lstmgui.stepping.notation import percent
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets.controls import column, label, named
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.table import Entry, TableView


class Steps(Figure):
    def __init__(self) -> None:
        self._table = TableView("generate.steps.table", "")
        super().__init__("generate.steps", tr("Token by token"), self._table)
        self._table.setFont(font(14))
        self._table.setStyleSheet("QTableView { border: none }")
        self._table.verticalHeader().setDefaultSectionSize(px(25))
        self._story = named(label(size=12, wrap=True), "generate.steps.story", tr("What the plot shows"))
        self._story.setIndent(px(4))
        self.add_footer(column(self._story))

    def set_message(self, text: str) -> None:
        super().set_message(text)
        self._story.hide()

    def show_reply(self, reply: Reply, forcing: bool) -> None:
        own = reply.answer
        forced = reply.forced
        self.set_title(tr("Its own output, and teacher forcing") if forcing else tr("Token by token"))
        self.set_message(tr("Type the right answer above.") if forcing and not forced else "")
        self._story.setVisible(forced is not None)
        if forced:
            headings = tr("reads its own"), tr("writes"), tr("reads the truth"), tr("writes")
            columns = [*_read_and_written(reply, own), *_read_and_written(reply, forced)]
            self._story.setText(_story(reply, forced))
        else:
            headings = tr("reads"), tr("writes"), tr("probability"), tr("runner-up")
            columns = [*_read_and_written(reply, own), *_chances(reply)]

        def cell(t: int, k: int) -> Entry | str:
            return columns[k][t] if t < len(columns[k]) else ""

        self._table.show_cells(max(map(len, columns)), headings, cell, lambda t: f"t={t}")


def _read_and_written(reply: Reply, answer: Answer) -> tuple[list[Entry], list[Entry]]:
    theme = colours()
    vocabulary = reply.run.material.vocabulary
    truth = reply.truth
    names = [visible(vocabulary[token]) for token in answer.inputs]
    read = [Entry(name, theme.muted, value=name) for name in names]
    written = []
    for t, token in enumerate(answer.tokens):
        name = visible(vocabulary[token])
        right = truth[t : t + 1] == (token,)
        sign, colour = (" ✓", theme.good) if right else (" ✗", theme.bad)
        written.append(Entry(name + sign, colour, value=name) if truth else Entry(name, value=name))
    return read, written


def _chances(reply: Reply) -> tuple[list[Entry], list[Entry]]:
    theme = colours()
    answer = reply.answer
    vocabulary = reply.run.material.vocabulary
    own = []
    rivals = []
    for token, chance, log_p in zip(answer.tokens, answer.probabilities.tolist(), answer.log_p, strict=True):
        own.append(Entry(percent(chance), background=blend(theme.forward, 0.25 * chance), value=chance))
        rival = next((int(each) for each in (-log_p).argsort()[:2] if each != token), token)
        said = f"{visible(vocabulary[rival])}  {percent(math.exp(log_p[rival]))}"
        rivals.append(Entry(said, theme.muted, value=said))
    return own, rivals


def _story(reply: Reply, forced: Answer) -> str:
    slip = first_slip(reply.answer, reply.truth)
    if slip is None:
        return tr(
            "With no mistake, both read the same tokens. Type another right answer to make them differ."
        )
    own, led = (
        sum(a == b for a, b in zip(each.tokens[slip + 1 :], reply.truth[slip + 1 :], strict=False))
        for each in (reply.answer, forced)
    )
    return tr(
        "After the mistake at t={t}, it reads its own error and gets {own} of the other {rest} tokens right. "
        "Reading the truth, as in training, it gets {led}.",
        t=slip,
        own=own,
        rest=len(reply.truth) - slip - 1,
        led=led,
    )
