"""A model's answers to a task, as rich text."""

from lstmgui.analysis.measures import Answers
from lstmgui.i18n import tr
from lstmgui.text.vocabulary import Vocabulary
from lstmgui.ui.theme import colours, font, font_px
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
