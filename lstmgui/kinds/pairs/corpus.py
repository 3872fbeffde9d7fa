"""Pairs as ids."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.kinds.pairs.codec import END, START, PairCodec, PairSizes
from lstmgui.kinds.pairs.columns import are_headings
from lstmgui.kinds.pairs.layouts import SAMPLE_LINES, Pair, pairs_in, with_layout
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.progress import Report, unwatched
from lstmgui.readers.archives import is_workbook
from lstmgui.readers.decoding import Decoder, decoding_notes
from lstmgui.readers.source import Source
from lstmgui.tokens import auto
from lstmgui.tokens.examples import Examples, Places, first_alike
from lstmgui.tokens.numbering import DROPPED, Ids, Numbering, count_ids, look_up
from lstmgui.tokens.tokenizers import parts, split_part
from lstmgui.tokens.vocabulary import UNKNOWN, Vocabulary

_AT_ONCE = 500  # pairs between two reports
_SENTENCE_WORDS = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Pairs(Examples):
    """`ids` has one pair after another, in the file's order: the question, the start mark, the targets."""

    reading: PairReading
    sizes: PairSizes
    marks: Places  # where each pair's start mark is
    unknown: NDArray[np.bool_]  # the answer has a token that the vocabulary lacks, so it cannot be got right

    def key(self, example: int) -> Ids:
        return self.question(example)

    def in_answer(self, position: int) -> bool:
        marks_so_far = self.marks.searchsorted(position, "right")
        return bool(marks_so_far == self.starts.searchsorted(position, "right"))

    @property
    def even(self) -> bool:
        """No batch needs padding."""
        return len(self.ids) == self.count * (self.sizes.S + 1 + self.sizes.T)

    def question(self, pair: int) -> Ids:
        return self.ids[self.starts[pair] : self.marks[pair]]

    def answer(self, pair: int) -> Ids:
        """What the decoder should predict, with the end mark if there is one."""
        return self.ids[self.marks[pair] + 1 : self.starts[pair + 1]]


def read_pairs(
    source: Source, reading: PairReading, model: PairCodec | None = None, report: Report = unwatched
) -> Pairs:
    """Read pairs with a vocabulary of their own, or write them as a model does."""
    reading.check()
    report(0.0)
    asked = reading
    reading = _with_encodings(source, with_layout(source, reading))
    gaps: list[int] = []
    pairs = _listed(source, reading, gaps, report)
    tokenizer = model.tokenizer if model else _tokenizer(reading, pairs[:SAMPLE_LINES])
    reading = replace(reading, tokenizer=tokenizer)
    padded = model.lengths if model and model.lengths.padded else None
    if model is None and (reading.pairs, tokenizer) == ("book", "char"):
        padded = _widths(pairs)
    numbering = Numbering()
    lengths = list[int]()
    for first in range(0, len(pairs), _AT_ONCE):
        report(0.2 + 0.7 * first / len(pairs))
        tokens: list[str] = []
        for part in _parts(pairs[first : first + _AT_ONCE], source, tokenizer, padded):
            if 0 < reading.max_tokens <= len(numbering) + len(tokens) and len(lengths) % 2 == 0:
                break
            tokens += part
            lengths.append(len(part))
        numbering.add_words(tokens)
    read = _numbered(source, reading, numbering, np.array(lengths), model, padded is not None)
    report(1.0)
    notes = () if is_workbook(source.data) else decoding_notes(source, asked.encoding, asked.mends)
    if source.answers:
        chosen = asked.encoding if asked.answers_encoding == "auto" else asked.answers_encoding
        notes += decoding_notes(source.answers, chosen, asked.mends)
    notes += (*_notes_on_lines(reading, gaps), *auto.notes_on(asked.tokenizer, tokenizer))
    return replace(read, notes=notes)


def _notes_on_lines(reading: PairReading, gaps: list[int]) -> Iterator[str]:
    layout = reading.layout
    if (
        layout
        and layout.header_row
        and not (reading.header_row or reading.question_column or are_headings(layout.names))
    ):
        yield tr(
            "Line {line} was taken as the headings. If it is a pair, give --header-row 0.",
            line=layout.header_row,
        )
    if gaps:
        yield tr_count(
            "Line {line} is blank in one of the two files, so its pair was left out.",
            "{count} lines are blank in one of the two files, the first being line {line}. "
            "Their pairs were left out.",
            len(gaps),
            line=gaps[0],
        )


def _with_encodings(source: Source, reading: PairReading) -> PairReading:
    if is_workbook(source.data):
        return replace(reading, encoding="utf-8")
    answers = reading.encoding if reading.answers_encoding == "auto" else reading.answers_encoding
    return replace(
        reading.decoded_as(Decoder(source, reading.encoding).encoding),
        answers_encoding=Decoder(source.answers, answers).encoding if source.answers else "auto",
    )


def _listed(source: Source, reading: PairReading, gaps: list[int], report: Report) -> list[Pair]:
    pairs: list[Pair] = []
    for pair in pairs_in(source, reading, gaps):
        if len(pairs) % _AT_ONCE == 0:
            report(0.1)
        if len(pairs) == limits.MAX_PAIRS:
            message = tr(
                "{name} holds more than {limit} pairs, which is the limit. Use a part of it.",
                name=source.name,
                limit=f"{limits.MAX_PAIRS:,}",
            )
            raise UserError(message)
        pairs.append(pair)
        if 0 < reading.max_tokens <= len(pairs):
            break
    if not pairs:
        raise UserError(tr("{name} has no text in it. Choose another file, or type some.", name=source.name))
    return pairs


def _tokenizer(reading: PairReading, sample: list[Pair]) -> str:
    """Sentences on both sides go by word, and anything else by character."""
    sides = [pair.question for pair in sample], [pair.answer for pair in sample]
    text = "\n".join([*sides[0], *sides[1]])
    tokenizer = reading.tokenizer
    if tokenizer == "auto":
        words = ([word for word in " ".join(side).split() if any(map(str.isalpha, word))] for side in sides)
        if reading.pairs == "book" or min(map(len, words)) < _SENTENCE_WORDS * len(sample):
            return "char"
        stops = sum(word[-1] in ".?!" and len(word) > 1 for word in text.split())
        tokenizer = "word" if stops > len(sample) / 4 else "space"  # or someone has split them off already
    return auto.resolve(tokenizer, text)


def _widths(pairs: list[Pair]) -> PairSizes:
    S, T = max(len(pair.question) for pair in pairs), max(len(pair.answer) for pair in pairs)
    return PairSizes(min(S, limits.MAX_PAIR_TOKENS), min(T, limits.MAX_PAIR_TOKENS), padded=True)


def _parts(
    pairs: list[Pair], source: Source, tokenizer: str, padded: PairSizes | None
) -> Iterator[list[str]]:
    """The tokens of a question, then those of its answer with its marks, and so on."""
    S, T = (padded.S, padded.T) if padded else (limits.MAX_PAIR_TOKENS,) * 2
    for pair in pairs:
        question = _tokens(pair.question, tokenizer)
        answer = _tokens(pair.answer, tokenizer)
        if len(question) > S:
            message = tr(
                "The question on line {line} of {name} has {count} tokens, and the limit is {limit}. "
                "Shorten it, or remove the pair.",
                line=pair.line,
                name=source.name,
                count=f"{len(question):,}",
                limit=f"{S:,}",
            )
            raise UserError(message)
        if len(answer) > T:
            message = tr(
                "The answer on line {line} of {name} has {count} tokens, and the limit is {limit}. "
                "Shorten it, or remove the pair.",
                line=pair.line,
                name=(source.answers or source).name,
                count=f"{len(answer):,}",
                limit=f"{T:,}",
            )
            raise UserError(message)
        if padded:
            yield question + [" "] * (S - len(question))
            yield [*padded.marks, *answer] + [" "] * (T - len(answer))
        else:
            yield question or [START]
            yield [START, *answer, END]


def _tokens(text: str, tokenizer: str) -> list[str]:
    if tokenizer == "char":
        return list(text)
    tokens = (token for part in parts(text, tokenizer) for token in split_part(part, tokenizer))
    return [token for token in tokens if token not in (START, END)]  # a file may have marks of its own


def _numbered(
    source: Source,
    reading: PairReading,
    numbering: Numbering,
    lengths: Places,
    model: PairCodec | None,
    padded: bool,
) -> Pairs:
    """`lengths` are those of each question and each marked answer, by turns."""
    tokens, ids = numbering.result()
    firsts = np.cumsum(lengths) - lengths
    marks = PairSizes(0, 0, padded).marks
    in_answer = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
    vocabulary = model.vocabulary if model else _vocabulary(tokens, ids, in_answer, marks, reading)
    ids = look_up(tokens, vocabulary)[ids]
    lost = ids == DROPPED
    losses = np.add.reduceat(lost, firsts, dtype=np.int64)
    if vocabulary.unknown_id is not None:
        ids[lost] = vocabulary.unknown_id
    elif lost.any():
        _check_overlap(source, lengths, losses)
        # The start mark stands in for a question that has no token left, and for any in a fixed width.
        kept = ~lost | padded
        kept[firsts[losses == lengths]] = True
        ids[lost] = vocabulary.tokens.index(marks[0])
        ids = ids[kept]
        lengths = np.add.reduceat(kept, firsts, dtype=np.int64)
    ids.flags.writeable = False
    bounds = np.concatenate(([0], np.cumsum(lengths)))
    starts = bounds[::2]
    places = bounds[1::2]
    return Pairs(
        source=source,
        reading=reading,
        vocabulary=vocabulary,
        ids=ids,
        unknown_rate=float(lost.mean()),
        sizes=PairSizes(int(lengths[::2].max()), int(lengths[1::2].max()) - 1, padded),
        starts=starts,
        marks=places,
        unknown=losses[1::2] > 0,
        alike=first_alike(ids, starts, places),
    )


def _vocabulary(
    tokens: list[str], ids: Ids, in_answer: NDArray[np.bool_], marks: tuple[str, ...], reading: PairReading
) -> Vocabulary:
    """In order of first appearance. Each side has the cap to itself, so neither crowds out the other."""
    most = limits.MAX_VOCABULARY // 2 - len(marks)
    cap = min(reading.max_vocabulary or most, most)
    kept = set(marks)
    for side in (ids[~in_answer], ids[in_answer]):
        counts = count_ids(side, len(tokens))
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        kept.update(tokens[index] for index in (ranked if len(ranked) <= cap else ranked[: cap - 1]))
    return Vocabulary(list(dict.fromkeys(token if token in kept else UNKNOWN for token in tokens)))


def _check_overlap(source: Source, lengths: Places, losses: Places) -> None:
    if (losses == lengths)[::2].all():
        message = tr(
            "The model's vocabulary has none of the tokens in {name}. "
            "Choose a text like the one it learnt from, or start a new model.",
            name=source.name,
        )
        raise UserError(message)
