"""How a text is to be read."""

from dataclasses import dataclass, replace

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.text.cleaning import EDITION
from lstmgui.text.tokenizers import check_tokenizer


@dataclass(frozen=True)
class Reading:
    tokenizer: str = "auto"
    encoding: str = "auto"
    clean: bool = True  # remove what Project Gutenberg and Aozora Bunko add
    max_tokens: int = 0  # 0 is all
    max_vocabulary: int = 10_000  # counting <unk>; 0 is as many as the app takes
    column: str = ""  # of a table, or a field of JSON records; "" lets the file decide
    raw: bool = False  # a table, JSON or HTML is plain text, marks and all
    lines: bool = False  # each line is an example of its own
    edition: int = EDITION  # of the rules; the first knew only plain text
    pairs: str = ""  # how the file holds questions and answers: "auto" or one of LAYOUTS; "" for plain text
    question_column: str = ""  # in a table: a heading, or a number from 1
    answer_column: str = ""
    answers_encoding: str = "auto"  # of a second file that holds the answers

    @property
    def is_plain(self) -> bool:
        return self.raw or self.edition == 1

    def for_another_file(self) -> "Reading":
        """The same tokens, from the whole of a file that may have been saved in another way."""
        pairs = self.pairs and "auto"
        return replace(
            self, encoding="auto", answers_encoding="auto", max_tokens=0, pairs=pairs, edition=EDITION
        )

    def check(self) -> None:
        if self.tokenizer != "auto":
            check_tokenizer(self.tokenizer)
        if self.lines and self.pairs:
            raise UserError(tr("Pairs are one to a line already. Leave out --lines."))
        if self.max_tokens < 0 or self.max_tokens == 1:
            raise UserError(tr("The number of tokens to read must be at least 2, or 0 for all."))
        if self.max_vocabulary and not 2 <= self.max_vocabulary <= limits.MAX_VOCABULARY:
            raise UserError(
                tr("The vocabulary's cap must be between 2 and {limit:,}.", limit=limits.MAX_VOCABULARY)
            )
