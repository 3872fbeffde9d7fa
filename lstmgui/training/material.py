"""What a run learns from."""

from dataclasses import dataclass

from lstmgui.text.corpus import Corpus, Reading
from lstmgui.text.source import Source
from lstmgui.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class TextName:
    """Enough to recognise a text again."""

    name: str
    sha256: str
    reading: Reading

    @classmethod
    def of(cls, corpus: Corpus) -> "TextName":
        return cls(corpus.source.name, corpus.source.sha256, corpus.reading)

    def names(self, source: Source) -> bool:
        return source.sha256 == self.sha256


@dataclass(frozen=True, eq=False)
class Material:
    """A model opened without its text has the names but no corpus: it generates, and cannot train."""

    vocabulary: Vocabulary
    text: TextName
    corpus: Corpus | None = None
    held_out_text: TextName | None = None  # a second file, in place of a share of the corpus
    held_out: Corpus | None = None

    @classmethod
    def of(cls, corpus: Corpus, held_out: Corpus | None = None) -> "Material":
        held_out_text = TextName.of(held_out) if held_out else None
        return cls(corpus.vocabulary, TextName.of(corpus), corpus, held_out_text, held_out)

    @property
    def tokenizer(self) -> str:
        return self.text.reading.tokenizer

    @property
    def sizes(self) -> dict[str, int]:
        """Those that the data decides."""
        return {"V": len(self.vocabulary)}

    @property
    def is_task(self) -> bool:
        return self.corpus is not None and self.corpus.answers is not None

    @property
    def complete(self) -> bool:
        return self.corpus is not None and (self.held_out_text is None or self.held_out is not None)
