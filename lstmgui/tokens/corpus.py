"""A text as ids, with the record of how it was read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.decoding import Decoder
from lstmgui.readers.source import Source
from lstmgui.tokens import auto
from lstmgui.tokens.cleaning import Removal
from lstmgui.tokens.numbering import DROPPED, Ids, Numbering, commonest, count_ids, look_up, renumber
from lstmgui.tokens.prose import Prose
from lstmgui.tokens.reading import TokenReading
from lstmgui.tokens.tokenizers import line_end, parts, split_part
from lstmgui.tokens.vocabulary import END_OF_LINE, Vocabulary

_TOKENISING = 0.9  # the share of the progress bar that reading the tokens takes


@dataclass(frozen=True, eq=False, kw_only=True)
class TokenCorpus(Corpus):
    reading: TokenReading
    vocabulary: Vocabulary
    ids: Ids
    removed: tuple[Removal, ...] = ()
    answers: NDArray[np.bool_] | None = None  # in a task, the tokens that are scored
    period: int = 1  # in a task, the length of an episode
    columns: tuple[str, ...] | None = None  # where it was taken out of a table, records or a page

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return count_ids(self.ids, len(self.vocabulary))

    def in_answer(self, position: int) -> bool:
        """Is that token in the second part of an example that has two?"""
        return False


def read_corpus(
    source: Source,
    reading: TokenReading,
    vocabulary: Vocabulary | None = None,
    report: Report = unwatched,
    task: tuple[NDArray[np.bool_], int] | None = None,
) -> TokenCorpus:
    """Read a text with a vocabulary of its own, or map it onto a model's.

    Of a generated task, `task` gives the characters that are scored, and the length of an episode.
    """
    reading.check()
    report(0.0)
    prose = Prose(source, reading, report)
    sample, blocks = _peek(iter(prose))
    if not sample:
        raise UserError(tr("{name} has no text in it. Choose another file, or type some.", name=source.name))

    tokenizer = reading.tokenizer
    if vocabulary is None or tokenizer == "auto":  # a model's vocabulary fits only the tokenizer that made it
        tokenizer = "char" if task else auto.resolve(tokenizer, sample)
    notes = auto.notes_on(reading.tokenizer, tokenizer)
    tokens, ids = _number(blocks, replace(reading, tokenizer=tokenizer), prose.decoder, report)
    reading = replace(
        reading.decoded_as(prose.decoder.encoding),
        tokenizer=tokenizer,
        column=prose.column,
        layout=prose.layout,
    )
    answers = None
    period = 1
    if task and tokenizer == "char":
        answers, period = task
        answers = answers[: len(ids)]

    cap = reading.max_vocabulary or limits.MAX_VOCABULARY
    unknown_rate = 0.0
    if vocabulary is None and len(tokens) <= cap:
        vocabulary = Vocabulary(tokens)
    else:
        counts = count_ids(ids, len(tokens), lambda _: report(_TOKENISING))
        if vocabulary is None:
            vocabulary = commonest(tokens, counts, cap)
            table = look_up(tokens, vocabulary)  # as a resumed run will, so that it gets the same ids
        else:
            table = look_up(tokens, vocabulary)
            _check_overlap(source, tokens, table)
        unknown_rate = float(counts[table == DROPPED].sum() / len(ids))
        if vocabulary.unknown_id is not None:
            table[table == DROPPED] = vocabulary.unknown_id
        elif answers is not None and unknown_rate:
            answers = answers[table[ids] != DROPPED]
            period = 1  # the episodes now differ in length
        ids = renumber(ids, table, lambda share: report(_TOKENISING + (1 - _TOKENISING) * share))
    if len(ids) < 2:
        raise UserError(
            tr("{name} gives only one token, so there is nothing to predict. Add more.", name=source.name)
        )
    ids.flags.writeable = False
    report(1.0)
    return TokenCorpus(
        source=source,
        reading=reading,
        notes=(*prose.notes, *notes),
        unknown_rate=unknown_rate,
        vocabulary=vocabulary,
        ids=ids,
        removed=prose.cleaner.removed,
        answers=answers,
        period=period,
        columns=prose.columns,
    )


def _peek(blocks: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The start of the text proper, and an iterator that still yields every block."""
    seen = []
    sample = ""
    for block in blocks:
        seen.append(block)
        sample = (sample + block).lstrip()
        if len(sample) >= auto.SAMPLE:
            break
    return sample[: auto.SAMPLE], chain(seen, blocks)


def _number(
    blocks: Iterator[str], reading: TokenReading, decoder: Decoder, report: Report
) -> tuple[list[str], Ids]:
    numbering = Numbering()
    tokenizer = reading.tokenizer
    characters = 0
    done = 0.0
    for part in chain.from_iterable(parts(block, tokenizer) for block in blocks):
        room = reading.max_tokens - len(numbering) if reading.max_tokens else None
        if tokenizer == "char":
            numbering.add_characters(part[:room])
        else:
            numbering.add_words(split_part(part, tokenizer)[:room])
        if len(numbering) == reading.max_tokens > 0:
            return numbering.result()
        characters += len(part)
        done = max(done, decoder.share(characters), len(numbering) / (reading.max_tokens or np.inf))
        report(_TOKENISING * min(done, 1.0))
    if tokenizer != "char":
        numbering.close_line(line_end(tokenizer))
    return numbering.result()


def _check_overlap(source: Source, tokens: list[str], table: Ids) -> None:
    """Shared spaces and line ends alone do not make a text known."""
    known = (tokens[index] for index in np.flatnonzero(table != DROPPED))
    if all(token.isspace() or token == END_OF_LINE for token in known):
        message = tr(
            "The model's vocabulary has none of the tokens in {name}. "
            "Choose a text like the one it learnt from, or start a new model.",
            name=source.name,
        )
        raise UserError(message)
