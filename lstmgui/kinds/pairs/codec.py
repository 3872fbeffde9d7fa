"""How one model's questions and answers are written as ids."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from lstmgui.data.codec import TokenCodec
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.pairs.respelling import respelled
from lstmgui.limits import MAX_PAIR_TOKENS
from lstmgui.tokens.tokenizers import encode_prompt, pieces, tokenize
from lstmgui.tokens.vocabulary import END_OF_LINE

BOOK_START = "_"
START = "<bos>"
END = END_OF_LINE


@dataclass(frozen=True)
class PairSizes:
    """The longest question and the longest answer, in timesteps.

    `padded` is the book's way: spaces fill both to these lengths and count as characters, and _ starts the
    answer. Otherwise each pair has its own lengths, and its answer lies between <bos> and <eos>.
    """

    S: int
    T: int
    padded: bool = False

    @property
    def marks(self) -> tuple[str, ...]:
        """What starts an answer and, if anything does, what ends it."""
        return (BOOK_START,) if self.padded else (START, END)


@dataclass(frozen=True)
class PairCodec(TokenCodec):
    lengths: PairSizes

    @property
    def sizes(self) -> dict[str, int]:
        return super().sizes | {"S": self.lengths.S, "T": self.lengths.T}

    def entries(self, settings: Settings) -> dict[str, Any]:
        return super().entries(settings) | {"pairs": asdict(self.lengths)}

    def exported(self, settings: Settings) -> dict[str, Any]:
        wiring = {name: getattr(settings, name) for name in ("network", "reverse", "attention", "peeky")}
        marks = {"start": self.start, "end": self.end}
        return super().exported(settings) | wiring | asdict(self.lengths) | marks

    @property
    def start(self) -> int:
        return self.vocabulary.id_of(self.lengths.marks[0]) or 0

    @property
    def end(self) -> int | None:
        return None if self.lengths.padded else self.vocabulary.id_of(END)

    @property
    def longest_answer(self) -> int:
        """Where decoding gives up waiting for the end."""
        return self.lengths.T if self.lengths.padded else min(2 * self.lengths.T, MAX_PAIR_TOKENS + 1)

    def question(self, typed: str) -> tuple[list[int], list[str]]:
        """Its ids in reading order, and its unknown tokens. Those become <unk>, or else are left out."""
        ids, unknown = self._encoded(typed)
        if not ids:
            raise UserError(
                tr("The model knows none of the question's tokens. Ask one like those it learnt from.")
                if unknown
                else tr("This model answers questions. Give it one.")
            )
        return self._filled(ids, self.lengths.S), unknown

    def answer(self, typed: str) -> tuple[list[int], list[str]]:
        """The targets that a typed answer stands for, and its unknown tokens."""
        ids, unknown = self._encoded(typed)
        if self.end is None:
            return self._filled(ids, self.lengths.T), unknown
        return [*ids, self.end], unknown

    def tokens(self, ids: Sequence[int]) -> list[str]:
        """Of a question or an answer, without its end or the spaces that fill it."""
        tokens = [self.vocabulary[token] for token in ids if token != self.end]
        while self.lengths.padded and tokens and tokens[-1] == " ":
            tokens.pop()
        return tokens

    def text(self, ids: Sequence[int]) -> str:
        return "".join(pieces(self.tokens(ids), self.tokenizer))

    def _encoded(self, typed: str) -> tuple[list[int], list[str]]:
        line = " ".join(typed.strip().splitlines())
        if self.lengths.padded:
            line = line.removesuffix(BOOK_START).rstrip()  # as copied from the file
        ids, unknown = encode_prompt(line, self.tokenizer, self.vocabulary)
        if unknown:
            tokens = tokenize(line, self.tokenizer)
            _check_length(len(tokens))  # first, since respelling takes time
            if (as_in_corpus := respelled(tokens, self.vocabulary)) != tokens:
                ids, unknown = self._looked_up(as_in_corpus)
        _check_length(len(ids))
        return ids, unknown

    def _looked_up(self, tokens: list[str]) -> tuple[list[int], list[str]]:
        ids = []
        unknown = []
        for token in tokens:
            found = self.vocabulary.id_of(token)
            if found is None:
                unknown.append(token)
                found = self.vocabulary.unknown_id
            if found is not None:
                ids.append(found)
        return ids, list(dict.fromkeys(unknown))

    def _filled(self, ids: list[int], length: int) -> list[int]:
        space = self.vocabulary.id_of(" ") if self.lengths.padded else None
        return ids if space is None else ids + [space] * (length - len(ids))


def _check_length(count: int) -> None:
    if count > MAX_PAIR_TOKENS:
        message = tr(
            "That is {count} tokens, and the limit for a question or an answer is {limit}.",
            count=f"{count:,}",
            limit=f"{MAX_PAIR_TOKENS:,}",
        )
        raise UserError(message)


def pair_codec(material: Material) -> PairCodec:
    assert isinstance(material.codec, PairCodec)
    return material.codec
