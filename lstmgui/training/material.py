"""What a run learns from. Each kind of data is told from the others here."""

from dataclasses import dataclass, replace

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.progress import Report, unwatched
from lstmgui.text.corpus import Corpus, Reading, read_corpus
from lstmgui.text.lines import Lines, read_lines
from lstmgui.text.pairs import PairFormat, Pairs, PairSizes, read_pairs
from lstmgui.text.series import Series, SeriesFormat, read_series
from lstmgui.text.source import Source
from lstmgui.text.tokenizers import line_end
from lstmgui.text.vocabulary import Vocabulary
from lstmgui.training.settings import Settings

_NEEDS = {
    "language": mark("A language model learns from a text, and {name} was not read as one."),
    "seq2seq": mark("An encoder and a decoder learn from pairs, and {name} was not read as pairs."),
    "series": mark("A forecaster learns from a table's column of numbers, and {name} was not read as one."),
}


@dataclass(frozen=True)
class TextName:
    """Enough to recognise a text again."""

    name: str
    sha256: str
    reading: Reading
    answers: "TextName | None" = None  # a second file, with an answer to each line
    inner_name: str = ""  # of the one file in an archive: its suffix says how to read it

    @classmethod
    def of(cls, corpus: Corpus) -> "TextName":
        source, second = corpus.source, corpus.source.answers
        answers = cls(second.name, second.sha256, corpus.reading) if second else None
        return cls(source.name, source.sha256, corpus.reading, answers, source.inner_name)

    @property
    def hashes(self) -> tuple[str, ...]:
        return (self.sha256, self.answers.sha256) if self.answers else (self.sha256,)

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
    pairs: PairSizes | None = None  # where the corpus is questions and answers
    halves: tuple[Source, ...] = ()  # files of questions or of answers whose other file is still missing
    series: SeriesFormat | None = None  # where the corpus is a table's column

    @classmethod
    def of(cls, corpus: Corpus, held_out: Corpus | None = None) -> "Material":
        held_out_text = TextName.of(held_out) if held_out else None
        sizes = corpus.sizes if isinstance(corpus, Pairs) else None
        form = SeriesFormat.fitted(corpus) if isinstance(corpus, Series) else None
        return cls(
            corpus.vocabulary, TextName.of(corpus), corpus, held_out_text, held_out, sizes, series=form
        )

    @classmethod
    def read(
        cls,
        source: Source,
        reading: Reading,
        like: "Material | None" = None,
        report: Report = unwatched,
    ) -> "Material":
        """As the kind of data that `reading` says: with a vocabulary of its own, or in that of a model's."""
        if like and (bool(reading.pairs), reading.series) != (bool(like.pairs), bool(like.series)):
            raise UserError(tr(_NEEDS[like.network], name=source.name))
        if reading.series:
            return cls.of(read_series(source, reading, report)).scaled_like(like)
        if reading.pairs:
            return cls.of(read_pairs(source, reading, like.pair_format if like else None, report))
        read = read_lines if reading.lines else read_corpus
        return cls.of(read(source, reading, like.vocabulary if like else None, report))

    def scaled_like(self, model: "Material | None") -> "Material":
        """A model's weights fit only the scales that it learnt with."""
        if not (model and model.series and isinstance(self.corpus, Series)):
            return self
        if len(self.corpus.names) != len(model.series.scales):
            columns = ", ".join(scale.column for scale in model.series.scales)
            raise UserError(tr("This model reads {columns}, and needs as many columns.", columns=columns))
        form = model.series.ending_as(self.corpus)
        return self if form == self.series else replace(self, series=form)

    def scaled_for(self, settings: Settings) -> "Material":
        """For new weights: a series is scaled by the rows that they will be trained on."""
        if not isinstance(self.corpus, Series):
            return self
        form = SeriesFormat.fitted(self.corpus, settings.valid_fraction, settings.predict)
        return self if form == self.series else replace(self, series=form)

    def holding_out(self, source: Source, report: Report = unwatched, encoding: str = "auto") -> "Material":
        """With a second file in place of a share of the corpus."""
        if self.series:
            raise UserError(tr("A series holds out its own end. Put the later rows in the same table."))
        reading = replace(self.text.reading.for_another_file(), encoding=encoding)
        second = Material.read(source, reading, self, report)
        return replace(self, held_out_text=second.text, held_out=second.corpus)

    @property
    def network(self) -> str:
        """The kind of network that learns from this."""
        return "series" if self.series else "seq2seq" if self.pairs else "language"

    def check_network(self, network: str) -> None:
        if network != self.network and network in _NEEDS:
            raise UserError(tr(_NEEDS[network], name=self.text.name))

    @property
    def tokenizer(self) -> str:
        return self.text.reading.tokenizer

    @property
    def pair_format(self) -> PairFormat:
        assert self.pairs
        return PairFormat(self.vocabulary, self.tokenizer, self.pairs)

    @property
    def sizes(self) -> dict[str, int]:
        """Those that the data decides. Of pairs and lines, S and T are the longest."""
        if self.series:
            return {"D": len(self.series.inputs)}
        lengths = {"S": self.pairs.S, "T": self.pairs.T} if self.pairs else {}
        if longest := [each.longest for each in (self.corpus, self.held_out) if isinstance(each, Lines)]:
            lengths = {"T": max(longest)}
        return {"V": len(self.vocabulary)} | lengths

    @property
    def lines(self) -> bool:
        """Each line is an example of its own."""
        return self.text.reading.lines

    @property
    def line_end(self) -> int | None:
        """Of a model of lines: the token that ends one, and starts the next from a zero state."""
        return self.vocabulary.id_of(line_end(self.tokenizer)) if self.lines else None

    def decides(self, setting: str) -> bool:
        """Does the data leave that setting without effect?"""
        return self.lines and setting in ("T", "stateful")

    @property
    def is_task(self) -> bool:
        """A stream of text in which only the answers are scored."""
        return self.corpus is not None and self.corpus.answers is not None

    @property
    def has_accuracy(self) -> bool:
        return self.is_task or self.pairs is not None

    @property
    def complete(self) -> bool:
        return self.corpus is not None and (self.held_out_text is None or self.held_out is not None)
