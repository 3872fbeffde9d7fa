"""The marks for a right and a wrong answer."""

from lstmgui.i18n import tr
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich


def answer_mark(is_right: bool) -> tuple[str, str]:
    """Its colour and its sign."""
    return (colours().good, "✓") if is_right else (colours().bad, "✗")


def answer_keys() -> tuple[str, str]:
    return rich.key(tr("right answer"), *answer_mark(True)), rich.key(tr("wrong answer"), *answer_mark(False))
