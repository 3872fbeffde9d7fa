"""A model's answers to a task or to questions, as rich text."""

from collections.abc import Sequence
from html import escape

from lstmgui.analysis.measures import Answers
from lstmgui.i18n import tr
from lstmgui.text.pairs import PairFormat
from lstmgui.text.vocabulary import Vocabulary
from lstmgui.training.sample import Marked
from lstmgui.ui.theme import colours, font, font_px, px
from lstmgui.ui.widgets import rich


def answer_keys() -> tuple[str, str]:
    return rich.key(tr("right answer"), colours().good, "✓"), rich.key(tr("wrong answer"), colours().bad, "✗")


def answered(answers: Answers, vocabulary: Vocabulary, size: float = 11) -> str:
    lines = []
    for truth, asked, given in zip(answers.truth, answers.asked, answers.given, strict=True):
        line = ""
        for wanted, is_answer, token in zip(truth, asked, given, strict=True):
            if is_answer:
                colour, sign = (colours().good, "✓") if token == wanted else (colours().bad, "✗")
                line += rich.coloured(f"<b>{rich.token(vocabulary[token])}{sign}</b>", colour)
            elif vocabulary[token] == "\n":
                break
            else:
                line += rich.token(vocabulary[token])
        lines.append(line)
    families = ", ".join(f"'{family}'" for family in font(mono=True).families())
    return f'<div style="font-family: {families}; font-size: {font_px(size)}px">{"<br>".join(lines)}</div>'


def marked_table(answers: Sequence[Marked], pair_format: PairFormat, size: float, truths: bool = True) -> str:
    """A row for each question; with `truths`, a wrong answer has the right one beside it."""
    theme, rows = colours(), []
    for each in answers:
        question, given, truth = (
            escape(pair_format.text(ids)) for ids in (each.question, each.tokens, each.truth)
        )
        colour, sign = (theme.good, "✓") if each.right else (theme.bad, "✗")
        answer = rich.coloured(f"{sign}&nbsp;<b>{given}</b>", colour)
        if truths and not each.right:
            answer += rich.coloured(f" ({truth})", theme.muted)
        rows.append(f"<tr><td style='padding-right: {px(8)}px'>{question}</td><td>{answer}</td></tr>")
    return f"<table cellspacing={px(1)} style='font-size: {font_px(size)}px'>{''.join(rows)}</table>"
