"""What one run learns from: its data, the names that find it again, and the run's own codec."""

from dataclasses import dataclass, replace

from lstmgui.data.codec import Codec, TokenCodec
from lstmgui.data.dataset import Dataset
from lstmgui.data.kind import Kind
from lstmgui.data.metric import Metric
from lstmgui.data.registry import kind_learnt_by, kind_named
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source
from lstmgui.tokens.vocabulary import Vocabulary


@dataclass(frozen=True)
class TextName:
    """Enough to recognise a file again, and to read it in the same way."""

    name: str
    sha256: str
    reading: Reading
    answers: "TextName | None" = None  # a second file, with an answer to each line
    inner_name: str = ""  # of the one file in an archive: its suffix says how to read it

    @classmethod
    def of(cls, corpus: Corpus) -> "TextName":
        source = corpus.source
        answers = None
        if source.answers:
            answers = cls(source.answers.name, source.answers.sha256, corpus.reading)
        return cls(source.name, source.sha256, corpus.reading, answers, source.inner_name)

    @property
    def hashes(self) -> tuple[str, ...]:
        return (self.sha256, self.answers.sha256) if self.answers else (self.sha256,)

    def names(self, source: Source) -> bool:
        return source.sha256 == self.sha256


@dataclass(frozen=True, eq=False)
class Material:
    """A model opened without its data has the names but no corpus: it predicts, and cannot train.

    Runs may share a corpus. The codec was fitted for one run, and goes only where its weights go.
    """

    codec: Codec
    text: TextName
    corpus: Corpus | None = None
    held_out_text: TextName | None = None  # a second file, in place of a share of the corpus
    held_out: Corpus | None = None
    halves: tuple[Source, ...] = ()  # files of questions or of answers whose other file is still missing

    @classmethod
    def of(cls, corpus: Corpus, held_out: Corpus | None = None, learnt: Codec | None = None) -> "Material":
        codec = kind_named(corpus.reading.kind).codec(corpus, learnt)
        held_out_text = TextName.of(held_out) if held_out else None
        return cls(codec, TextName.of(corpus), corpus, held_out_text, held_out)

    @classmethod
    def read(
        cls, source: Source, reading: Reading, like: "Material | None" = None, report: Report = unwatched
    ) -> "Material":
        """As the kind that `reading` belongs to: for a new model, or for the model that learnt `like`."""
        kind = kind_named(reading.kind)
        if like and like.kind.network != kind.network:
            raise UserError(tr(like.kind.needs, name=source.name))
        reading.check()
        learnt = like.codec if like else None
        return cls.of(kind.read(source.in_edition(reading.edition), reading, learnt, report), learnt=learnt)

    @property
    def kind(self) -> Kind:
        return kind_named(self.text.reading.kind)

    def for_weights_of(self, model: "Material") -> "Material":
        """This data, with the codec that a model's weights have learnt."""
        if self.corpus is None:
            return self
        return self._with_codec(self.kind.codec(self.corpus, model.codec))

    def for_new_weights(self, settings: Settings) -> "Material":
        """This data, with a codec that is fitted to the part that `settings` trains on."""
        if self.corpus is None:
            return self
        return self._with_codec(self.kind.codec(self.corpus, settings=settings))

    def _with_codec(self, codec: Codec) -> "Material":
        # Datasets and views cache by the material's identity.
        return self if codec == self.codec else replace(self, codec=codec)

    def has_same_data_as(self, other: "Material") -> bool:
        """The same files, read in the same way."""
        same_files = (self.text, self.held_out_text) == (other.text, other.held_out_text)
        return same_files and self.codec.reads_like(other.codec)

    def holding_out(self, source: Source, report: Report = unwatched, encoding: str = "auto") -> "Material":
        """With a second file in place of a share of the corpus."""
        self.kind.check_held_out_file()
        reading = replace(self.text.reading.for_another_file(), encoding=encoding)
        second = Material.read(source, reading, self, report)
        return replace(self, held_out_text=second.text, held_out=second.corpus)

    def check_has_corpus(self) -> None:
        if self.corpus is None:
            raise UserError(
                tr("This model came without its text, {name}. Open that text to go on.", name=self.text.name)
            )

    def dataset(self, settings: Settings) -> Dataset:
        self.check_has_corpus()
        return self.kind.dataset(settings, self)

    def defaults(self, base: Settings) -> Settings:
        """What a new model starts with: `base`, but for what this data needs otherwise."""
        return self.kind.defaults(self, replace(base, network=self.kind.network))

    def check_network(self, network: str) -> None:
        if network != self.kind.network:
            raise UserError(tr(kind_learnt_by(network).needs, name=self.text.name))

    def decides(self, setting: str) -> bool:
        """Does the data leave that setting without effect?"""
        return setting in self.kind.ignored_settings

    @property
    def sizes(self) -> dict[str, int]:
        return self.kind.sizes(self)

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return self.kind.metrics(self)

    @property
    def loss_metric(self) -> Metric:
        return next(metric for metric in self.metrics if metric.name == "loss")

    @property
    def complete(self) -> bool:
        return self.corpus is not None and (self.held_out_text is None or self.held_out is not None)

    @property
    def has_tokens(self) -> bool:
        return isinstance(self.codec, TokenCodec)

    @property
    def tokens(self) -> TokenCodec:
        """Of data that `has_tokens`."""
        assert isinstance(self.codec, TokenCodec)
        return self.codec

    @property
    def vocabulary(self) -> Vocabulary:
        return self.tokens.vocabulary

    @property
    def tokenizer(self) -> str:
        return self.tokens.tokenizer
