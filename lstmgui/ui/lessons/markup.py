"""A lesson's words as rich text. All that the file says is escaped first, so it can link to nothing."""

import re
from html import escape

from lstmgui.i18n import key_names
from lstmgui.lessons.findings import Findings
from lstmgui.lessons.lesson import Blank, Words
from lstmgui.lessons.measures import Value
from lstmgui.stepping.notation import number, symbol
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich

_JAPANESE = "[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]"
_FUNCTIONS = ("tanh", "exp", "log", "BPTT")
_HOLE = "\0"  # stands for a blank while the marks around it are read, so that no token is taken for one


def shown(value: Value | None, blank: Blank) -> str:
    if value is None or isinstance(value, str):
        return value or "?"
    digits = blank.digits
    if blank.style == "%":
        return f"{value:.0%}" if value >= 0.095 else f"{number(100 * value, digits)}%"
    if isinstance(value, int) or 10**digits <= abs(value) < 1e7:
        return f"{round(value):,}".replace("-", "−")
    return number(value, digits)


def html(words: Words, findings: Findings) -> str:
    text = "".join(_HOLE if isinstance(part, Blank) else part.replace(_HOLE, "") for part in words.parts)
    paragraphs = [
        _paragraph(each.strip()) for each in re.split(r"\n\s*\n", escape(key_names(text), quote=False))
    ]
    marked = "".join(
        f"<p style='margin: {px(8) if k else 0}px 0 0 0; line-height: 108%'>{each}</p>"
        for k, each in enumerate(paragraphs)
    )
    blanks = (part for part in words.parts if isinstance(part, Blank))
    values = (escape(shown(findings.values[blank.formula], blank)) for blank in blanks)
    return re.sub(_HOLE, lambda _: f"<b>{rich.coloured(next(values), colours().forward)}</b>", marked)


def _paragraph(text: str) -> str:
    text = re.sub(r"\n\s*- ", "<br>•&nbsp;", re.sub("^- ", "•&nbsp;", text))
    text = re.sub(rf"(?<={_JAPANESE})\n\s*(?={_JAPANESE})", "", text)
    text = text.replace("` = ", "`\xa0=\xa0")
    text = re.sub(r"`([^`]+)`", lambda found: formula(found[1]), text)
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", text, flags=re.DOTALL)


def formula(escaped: str) -> str:
    """Symbols are slanted, so that a or i is not taken for a word."""

    def name(found: re.Match[str]) -> str:
        if found[0] in colours().dimensions:
            return f"<b>{rich.dimension(found[0])}</b>"
        return found[0] if found[0] in _FUNCTIONS else f"<i>{symbol(found[0])}</i>"

    return re.sub(r"(?<!&)\b[A-Za-z]\w*", name, escaped.replace(" ", "\xa0"), flags=re.ASCII)
