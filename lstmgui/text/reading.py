"""How a text is to be read."""

from dataclasses import dataclass, replace

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.text.cleaning import EDITION
from lstmgui.text.tokenizers import check_tokenizer

DATE_ORDERS = ("day-first", "month-first", "year-first")
DECIMAL_MARKS = ("point", "comma")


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
    series: bool = False  # the column holds numbers, to be forecast
    inputs: tuple[str, ...] = ()  # more columns for a forecaster to read
    where: str = ""  # COLUMN=VALUE, one to a line: only these rows
    fills_end: bool = False  # blank rows at the end repeat the last value, as format 2's models read them
    # The answers to what a table left open.
    sheet: str = ""
    dates: str = ""  # one of DATE_ORDERS
    decimal: str = ""  # one of DECIMAL_MARKS

    @property
    def is_plain(self) -> bool:
        return self.raw or self.edition == 1

    def for_another_file(self) -> "Reading":
        """The same tokens, from the whole of a file that may have been saved in another way."""
        pairs = self.pairs and "auto"
        anew = replace(self, encoding="auto", answers_encoding="auto", sheet="", dates="", decimal="")
        return replace(anew, max_tokens=0, pairs=pairs, edition=EDITION, fills_end=False)

    def check(self) -> None:
        if self.tokenizer != "auto":
            check_tokenizer(self.tokenizer)
        if self.lines and self.pairs:
            raise UserError(tr("Pairs are one to a line already. Leave out --lines."))
        for name, allowed in (("dates", DATE_ORDERS), ("decimal", DECIMAL_MARKS)):
            if getattr(self, name) not in ("", *allowed):
                raise UserError(
                    tr("{name} must be one of: {choices}.", name=name, choices=", ".join(allowed))
                )
        if self.max_tokens < 0 or self.max_tokens == 1:
            raise UserError(tr("The number of tokens to read must be at least 2, or 0 for all."))
        if self.max_vocabulary and not 2 <= self.max_vocabulary <= limits.MAX_VOCABULARY:
            raise UserError(
                tr("The vocabulary's cap must be between 2 and {limit:,}.", limit=limits.MAX_VOCABULARY)
            )
