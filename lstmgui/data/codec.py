"""What a model keeps of its data, and needs even without it: a vocabulary, or a table's scales."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lstmgui.data.settings import Settings
from lstmgui.nn.functions import Array
from lstmgui.tokens.tokenizers import pieces
from lstmgui.tokens.vocabulary import Vocabulary, visible


class Codec(ABC):
    """Turns data into a network's numbers, and back. Weights fit only the codec that they learnt with."""

    @property
    @abstractmethod
    def sizes(self) -> dict[str, int]:
        """The network's dimensions that it decides, such as V."""

    @property
    def label_names(self) -> tuple[str, ...]:
        """Of data that has labels: the C of them, by id."""
        return ()

    def input_names(self, inputs: Array) -> list[str]:
        """For a time axis: one row of a batch's inputs, where that needs no data."""
        raise NotImplementedError

    @abstractmethod
    def entries(self, settings: Settings) -> dict[str, Any]:
        """Its part of a model file's description. `Kind.stored_codec` reads it back."""

    @abstractmethod
    def exported(self, settings: Settings) -> dict[str, Any]:
        """What a PyTorch program needs to know beside the weights."""

    def reads_like(self, other: "Codec") -> bool:
        """Can a corpus that was read for the other codec serve this one too?"""
        return type(other) is type(self)


@dataclass(frozen=True)
class TokenCodec(Codec):
    vocabulary: Vocabulary
    tokenizer: str

    @property
    def sizes(self) -> dict[str, int]:
        return {"V": len(self.vocabulary)}

    @property
    def line_end(self) -> int | None:
        """The token that ends an example and starts the next from a zero state, if there is one."""
        return None

    def input_names(self, inputs: Array) -> list[str]:
        return [visible(self.vocabulary[token]) for token in inputs]

    def as_text(self, ids: Iterable[int]) -> str:
        return "".join(pieces((self.vocabulary[token] for token in ids), self.tokenizer))

    def entries(self, settings: Settings) -> dict[str, Any]:
        return {"vocabulary": list(self.vocabulary.tokens), "tokenizer": self.tokenizer}

    def exported(self, settings: Settings) -> dict[str, Any]:
        return {"tied": settings.tie, "tokenizer": self.tokenizer, "vocabulary": list(self.vocabulary.tokens)}

    def reads_like(self, other: Codec) -> bool:
        return isinstance(other, TokenCodec) and other.vocabulary == self.vocabulary
