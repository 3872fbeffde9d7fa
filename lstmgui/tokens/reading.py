"""The options that every kind of data made of tokens has."""

from argparse import BooleanOptionalAction
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.flags import option
from lstmgui.i18n import mark, tr
from lstmgui.readers.reading import EDITION, Reading
from lstmgui.tokens.tokenizers import TOKENIZERS, check_tokenizer


@dataclass(frozen=True, kw_only=True)
class TokenReading(Reading):
    by_line: ClassVar[bool] = False  # lines are trimmed, and blank ones left out

    tokenizer: str = option(
        "auto",
        "--tokenizer",
        mark("space is the book's; word also splits punctuation"),
        choices=["auto", *TOKENIZERS],
    )
    max_tokens: int = option(
        0, "--max-tokens", mark("read only the first tokens; 0 is all"), type=int, metavar="COUNT"
    )
    # This counts <unk>. 0 is as many as the app takes.
    max_vocabulary: int = option(
        10_000, "--max-vocabulary", mark("rarer tokens become <unk>"), type=int, metavar="COUNT"
    )
    clean: bool = option(
        True,
        "--keep-boilerplate",
        mark("keep what Project Gutenberg and Aozora Bunko add"),
        action="store_false",
    )
    raw: bool = option(
        False, "--raw", mark("read a table, JSON or HTML as plain text"), action=BooleanOptionalAction
    )

    @property
    def is_plain(self) -> bool:
        """Is a table, JSON or HTML taken as it is, marks and all?"""
        return self.raw or self.edition == 1

    def for_another_file(self) -> Self:
        return replace(super().for_another_file(), max_tokens=0)

    def for_the_whole_file(self) -> Self:
        return replace(self, max_tokens=0)

    def changed(self, asked: dict[str, object]) -> Self:
        if asked.get("column") and asked.get("raw"):
            raise UserError(tr("Give only one of {first} and {second}.", first="--column", second="--raw"))
        if "column" in asked or asked.get("raw") is False:
            asked = {"raw": False} | asked
            if self.edition == 1:  # which cannot take the text out of a table
                asked = {"edition": EDITION} | asked
        return super().changed(asked)

    def changed_for_model(self, asked: dict[str, object]) -> Self:
        if asked.get("tokenizer", "auto") not in ("auto", self.tokenizer):
            message = tr(
                "This model's tokenizer is {name}, and cannot change. Leave out --tokenizer.",
                name=self.tokenizer,
            )
            raise UserError(message)
        if asked.get("max_vocabulary", self.max_vocabulary) != self.max_vocabulary:
            raise UserError(tr("A model keeps its vocabulary. Leave out --max-vocabulary."))
        return self.changed(asked | {"tokenizer": self.tokenizer})

    def check(self) -> None:
        if self.tokenizer != "auto":
            check_tokenizer(self.tokenizer)
        if self.max_tokens < 0 or self.max_tokens == 1:
            raise UserError(tr("The number of tokens to read must be at least 2, or 0 for all."))
        if self.max_vocabulary and not 2 <= self.max_vocabulary <= limits.MAX_VOCABULARY:
            raise UserError(
                tr("The vocabulary's cap must be between 2 and {limit:,}.", limit=limits.MAX_VOCABULARY)
            )
