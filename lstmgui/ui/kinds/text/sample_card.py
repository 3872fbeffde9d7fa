"""In Train, a task shows the model's answers in place of what it writes."""

from lstmgui.kinds.text.answers import TaskAnswers
from lstmgui.tokens.vocabulary import Vocabulary
from lstmgui.training.run import Run
from lstmgui.training.sample import Sample
from lstmgui.ui.kinds.language.sample_card import WritingCard
from lstmgui.ui.theme import font, font_px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.answers import answer_keys, answer_mark


class TextOrTaskCard(WritingCard):
    def show_samples(self, run: Run, seen: list[Sample]) -> None:
        newest = seen[-1].output
        if isinstance(newest, TaskAnswers):
            self.figure.set_legend(*answer_keys())
            self.text.setHtml(answered(newest, run.material.vocabulary, 15))
        else:
            super().show_samples(run, seen)


def answered(answers: TaskAnswers, vocabulary: Vocabulary, size: float = 11) -> str:
    """Rich text."""
    lines = []
    for truth, asked, given in zip(answers.truth, answers.asked, answers.given, strict=True):
        line = ""
        for wanted, is_answer, token in zip(truth, asked, given, strict=True):
            if is_answer:
                colour, sign = answer_mark(token == wanted)
                line += rich.coloured(f"<b>{rich.token(vocabulary[token])}{sign}</b>", colour)
            elif vocabulary[token] == "\n":
                break
            else:
                line += rich.token(vocabulary[token])
        lines.append(line)
    families = ", ".join(f"'{family}'" for family in font(mono=True).families())
    return f'<div style="font-family: {families}; font-size: {font_px(size)}px">{"<br>".join(lines)}</div>'
