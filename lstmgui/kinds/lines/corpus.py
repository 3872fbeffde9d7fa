"""One example to a line, for names and titles."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from lstmgui import limits
from lstmgui.data.tasks import scored_characters
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched
from lstmgui.readers.source import Source
from lstmgui.tokens.corpus import TokenCorpus, read_corpus
from lstmgui.tokens.examples import Examples, first_alike
from lstmgui.tokens.reading import TokenReading
from lstmgui.tokens.tokenizers import line_end, pieces
from lstmgui.tokens.vocabulary import Vocabulary

_SAMPLE = 5000  # tokens
# A file counts as a list if it has enough lines, and they are short on average.
_FEWEST_LINES = 20
_LONGEST_MEAN = 60  # characters


@dataclass(frozen=True, kw_only=True)
class LineReading(TokenReading):
    kind: ClassVar[str] = "lines"
    by_line: ClassVar[bool] = True


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Examples):
    """Each line has its line end. The one before it, which for the first is the last, starts it."""

    @cached_property
    def longest(self) -> int:
        return int(np.diff(self.starts).max())


def read_lines(
    source: Source, reading: LineReading, vocabulary: Vocabulary | None = None, report: Report = unwatched
) -> Lines:
    corpus = read_corpus(source, reading, vocabulary, report, scored_characters(source))
    end = corpus.vocabulary.id_of(line_end(corpus.reading.tokenizer))
    starts = np.concatenate(([0], np.flatnonzero(corpus.ids == end) + 1))
    if len(starts) < 2:
        message = tr(
            "The vocabulary has no line end, so {name} cannot be read by lines. Read it as running text.",
            name=source.name,
        )
        raise UserError(message)
    ids = corpus.ids[: starts[-1]]  # a limit on the tokens may have cut the last line
    if (lengths := np.diff(starts)).max() > limits.MAX_LINE_TOKENS + 1:
        first = starts[lengths.argmax()]
        message = tr(
            "The line of {name} that begins “{start}” has {count} tokens, and the limit is {limit}. "
            "Shorten it, or read the file as running text.",
            name=source.name,
            start=_text(corpus, slice(first, first + 30))[:30],
            count=f"{lengths.max() - 1:,}",
            limit=limits.MAX_LINE_TOKENS,
        )
        raise UserError(message)
    whole: dict[str, Any] = vars(corpus) | {"ids": ids, "answers": None, "period": 1}
    return Lines(**whole, starts=starts, alike=first_alike(ids, starts[:-1], starts[1:]))


def looks_like_a_list(corpus: TokenCorpus) -> bool:
    """Many short lines, few of them blank, indented, repeated or ending as sentences do."""
    if corpus.source.origin in ("builtin", "task") or isinstance(corpus, Examples):
        return False
    if corpus.reading.raw or corpus.source.suffix == ".log":  # there the order means something
        return False
    lines = _text(corpus, slice(_SAMPLE)).split("\n")[:-1]
    filled = [line.rstrip() for line in lines if line.strip()]
    if len(filled) < max(_FEWEST_LINES, 0.9 * len(lines)) or sum(map(len, filled)) > _LONGEST_MEAN * len(
        filled
    ):
        return False
    like_prose = sum(line[0].isspace() or line[-1] in ".,;:。、" for line in filled)
    return like_prose < 0.15 * len(filled) and len(set(filled)) > len(filled) / 2


def _text(corpus: TokenCorpus, part: slice) -> str:
    return "".join(pieces(map(corpus.vocabulary.__getitem__, corpus.ids[part]), corpus.reading.tokenizer))
