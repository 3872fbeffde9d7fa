"""A kind of data that a language model learns: it reads tokens, and predicts each next one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lstmgui.data.own_input import OwnBatch, OwnInput
from lstmgui.data.token_kind import TokenKind
from lstmgui.i18n import mark

if TYPE_CHECKING:
    from lstmgui.analysis.passage import Passages
    from lstmgui.training.run import Run


class LanguageKind(TokenKind):
    network = "language"
    needs = mark("A language model learns from a text, and {name} was not read as one.")
    optional_settings = frozenset({"T", "E", "init", "lr_decay", "tie", "stateful"})
    continues_text = True

    def example(self, run: "Run", own: OwnInput) -> OwnBatch:
        from lstmgui.kinds.language.own_input import typed_text

        return typed_text(run, own)

    def passages(self) -> "Passages":
        from lstmgui.kinds.language.passages import LanguagePassages

        return LanguagePassages()

    def lesson_measures(self) -> dict[str, Callable[..., Any]]:
        from lstmgui.kinds.language.measures import GENERATING_MEASURES

        return GENERATING_MEASURES
