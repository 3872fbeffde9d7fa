"""Running text as a kind of data. A generated task is a text in which only the answers are scored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from lstmgui.data.codec import TokenCodec
from lstmgui.data.material import Material, TextName
from lstmgui.data.metric import ACCURACY, Metric
from lstmgui.data.own_input import OwnBatch, OwnInput
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import GeneratedTask, scored_characters, task_of
from lstmgui.i18n import mark, tr
from lstmgui.kinds.language.base import LanguageKind
from lstmgui.kinds.language.predict import Continuer, ContinueRequest, sample_tokens
from lstmgui.kinds.text.answers import TaskAnswers, is_task, task_answers
from lstmgui.kinds.text.dataset import TextDataset
from lstmgui.progress import Report
from lstmgui.readers.source import Source
from lstmgui.storage.layout import stored_tokens
from lstmgui.tokens.corpus import TokenCorpus, read_corpus
from lstmgui.tokens.reading import TokenReading
from lstmgui.tokens.tokenizers import tokenize
from lstmgui.training.run import Run

USUAL_LENGTH = 200


@dataclass(frozen=True, kw_only=True)
class TextReading(TokenReading):
    kind: ClassVar[str] = "text"


class TextKind(LanguageKind):
    name = "text"
    noun = mark("text")
    reading = TextReading
    request = ContinueRequest
    shuffles = False

    def read(
        self, source: Source, reading: TextReading, learnt: TokenCodec | None, report: Report
    ) -> TokenCorpus:
        vocabulary = learnt.vocabulary if learnt else None
        return read_corpus(source, reading, vocabulary, report, scored_characters(source))

    def codec(self, corpus: TokenCorpus, learnt: object = None, settings: object = None) -> TokenCodec:
        return TokenCodec(corpus.vocabulary, corpus.reading.tokenizer)

    def stored_codec(self, description: Mapping[str, Any], texts: list[TextName]) -> TokenCodec:
        return TokenCodec(*stored_tokens(description, texts))

    def tasks(self) -> dict[str, GeneratedTask]:
        from lstmgui.kinds.text.tasks import text_tasks

        return text_tasks(TextReading())

    def defaults(self, material: Material, base: Settings) -> Settings:
        if not is_task(material):
            return base
        assert isinstance(material.corpus, TokenCorpus)
        # One whole episode in each row of a batch, each from a zero state.
        episodes = replace(base, N=32, T=material.corpus.period, stateful=False)
        return replace(episodes, E=16, H=32, optimizer="adam", lr=0.01, clip=1.0, tie=False)

    def imposed_settings(self, material: Material) -> frozenset[str]:
        return frozenset({"N", "T", "stateful"} if is_task(material) else ())

    def dataset(self, settings: Settings, material: Material) -> TextDataset:
        return TextDataset(settings, material)

    def smaller_batch_note(self, given: Settings) -> str:
        return tr("The text is too short for the usual batch, so N={N} and T={T}.", N=given.N, T=given.T)

    def metrics(self, material: Material) -> tuple[Metric, ...]:
        usual = super().metrics(material)
        return (ACCURACY, *usual) if is_task(material) else usual

    def example(self, run: Run, own: OwnInput) -> OwnBatch:
        from lstmgui.kinds.text.own_input import typed_questions

        corpus = run.material.corpus
        task = task_of(corpus.source) if corpus else None
        if task and task.solve and is_task(run.material):
            return typed_questions(run, own, task.solve)
        return super().example(run, own)

    def sample(self, run: Run, report: Report, quick: bool) -> TaskAnswers | list[int]:
        return task_answers(run) if is_task(run.material) else sample_tokens(run)

    def predict(self, run: Run, request: ContinueRequest) -> Result:
        continuer = Continuer(run, request)
        start = tokenize(continuer.typed, run.material.tokenizer)
        written = continuer.described(start, continuer.write(USUAL_LENGTH))
        values = written | {"unknown": continuer.unknown, "seed": continuer.seed}
        return Result(values, continuer.notes, written["text"])

    def lesson_measures(self) -> dict[str, Callable[..., Any]]:
        from lstmgui.kinds.text.measures import TEXT_MEASURES

        return super().lesson_measures() | TEXT_MEASURES


KIND = TextKind()
