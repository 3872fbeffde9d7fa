"""Questions with their answers as a kind of data."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec

from lstmgui.data.kind import Asked, Recognition
from lstmgui.data.material import Material, TextName
from lstmgui.data.metric import ACCURACY, Metric
from lstmgui.data.own_input import OwnBatch
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import GeneratedTask
from lstmgui.data.token_kind import TokenKind
from lstmgui.errors import UserError
from lstmgui.flags import Flag
from lstmgui.i18n import mark, tr
from lstmgui.kinds.pairs.codec import PairCodec, PairSizes
from lstmgui.kinds.pairs.corpus import Pairs, read_pairs
from lstmgui.kinds.pairs.dataset import PairDataset
from lstmgui.kinds.pairs.layouts import is_headed_as_pairs, looks_like_pairs
from lstmgui.kinds.pairs.own_input import OwnQuestion, typed_question
from lstmgui.kinds.pairs.predict import AnswerRequest, MarkedAnswer, answer_question, marked_answers
from lstmgui.kinds.pairs.reading import LAYOUTS, PairReading, names_columns
from lstmgui.limits import MAX_PAIR_TOKENS
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.progress import Report, unwatched
from lstmgui.readers.source import Source
from lstmgui.storage.layout import entries, stored_tokens, wrong
from lstmgui.training.run import Run

if TYPE_CHECKING:
    from lstmgui.analysis.passage import Passages
    from lstmgui.stepping.trace import Trace


class PairEntries(msgspec.Struct):
    pairs: PairSizes


class PairKind(TokenKind):
    name = "pairs"
    noun = mark("pairs")
    needs = mark("An encoder and a decoder learn from pairs, and {name} was not read as pairs.")
    network = "seq2seq"
    reading = PairReading
    request = AnswerRequest
    own_input = OwnQuestion
    switch = Flag("--pairs", mark("read questions and answers"), {"action": "store_true"})
    suggestion = mark("{name} looks like pairs. To learn their answers, add --network seq2seq.")
    reads_answers = True
    optional_settings = frozenset({"E", "init", "lr_decay", "reverse", "attention", "peeky"})

    def recognise(self, source: Source, asked: Asked, report: Report = unwatched) -> Recognition:
        if source.answers or names_columns(asked) or asked.get("pairs"):
            return Recognition.SURE
        encoding = asked.get("encoding", "auto")
        if not looks_like_pairs(source, encoding):
            return Recognition.NO
        return Recognition.HEADED if is_headed_as_pairs(source, encoding) else Recognition.LIKELY

    def read(self, source: Source, reading: PairReading, learnt: PairCodec | None, report: Report) -> Pairs:
        if source.answers and reading.pairs == "table":
            raise UserError(
                tr("Give only one of {first} and {second}.", first="--answers", second="--answer-column")
            )
        return read_pairs(source, reading, learnt, report)

    def codec(self, corpus: Pairs, learnt: object = None, settings: object = None) -> PairCodec:
        return PairCodec(corpus.vocabulary, corpus.reading.tokenizer, corpus.sizes)

    def stored_codec(self, description: Mapping[str, Any], texts: list[TextName]) -> PairCodec:
        vocabulary, tokenizer = stored_tokens(description, texts)
        for text in texts:
            assert isinstance(text.reading, PairReading)
            in_two_files = text.reading.pairs == "files"
            if text.reading.pairs not in LAYOUTS or in_two_files != bool(text.answers):
                raise wrong("pairs")
        lengths = entries(description, PairEntries).pairs
        if not (0 < lengths.S <= MAX_PAIR_TOKENS and 0 < lengths.T <= MAX_PAIR_TOKENS + 1):
            raise wrong("pairs")
        if not all(each in vocabulary for each in lengths.marks):
            raise wrong("vocabulary")
        return PairCodec(vocabulary, tokenizer, lengths)

    def counts(self, corpus: Pairs) -> dict[str, Any]:
        return {
            "pairs": corpus.count,
            "layout": corpus.reading.pairs,
            "S": corpus.sizes.S,
            "T": corpus.sizes.T,
        }

    def tasks(self) -> dict[str, GeneratedTask]:
        from lstmgui.kinds.pairs.tasks import PAIR_TASKS

        return PAIR_TASKS

    def defaults(self, material: Material, base: Settings) -> Settings:
        base = replace(base, optimizer="adam", clip=5.0, tie=False)
        if material.tokenizer == "char":
            return replace(base, N=32, E=16, H=64, lr=0.01)
        return replace(base, N=64, E=64, H=128, lr=0.005, weight_scale=0.5)  # smaller weights overfit less

    def imposed_settings(self, material: Material) -> frozenset[str]:
        return frozenset(
            {"network", "N", "E", "H", "init", "weight_scale", "valid_fraction", "optimizer", "lr"}
        )

    def dataset(self, settings: Settings, material: Material) -> PairDataset:
        return PairDataset(settings, material)

    def smaller_batch_note(self, given: Settings) -> str:
        return tr("There are too few pairs for the usual batch, so N={N}.", N=given.N)

    def metrics(self, material: Material) -> tuple[Metric, ...]:
        usual = super().metrics(material)
        if material.tokenizer == "char":
            return ACCURACY, *usual
        # A sentence has many right translations, so the share that match to the word says little.
        return *usual, ACCURACY

    def sample(self, run: Run, report: Report, quick: bool) -> tuple[MarkedAnswer, ...]:
        return marked_answers(run) if run.material.corpus else ()

    def predict(self, run: Run, request: AnswerRequest) -> Result:
        return answer_question(run, request)

    def example(self, run: Run, own: OwnQuestion) -> OwnBatch:
        return typed_question(run, own)

    def finish_trace(self, trace: "Trace", arrays: dict[str, Array]) -> None:
        if attention := trace.network.attention:
            arrays["attention"] = trace.series(Ref(attention.name, "attention"))
        pairs = trace.run.material.corpus
        if isinstance(pairs, Pairs) and pairs.even and not trace.own:
            del arrays["read"], arrays["scored"]

    def passages(self) -> "Passages":
        from lstmgui.kinds.pairs.passages import QuestionPassages

        return QuestionPassages()

    def lesson_measures(self) -> dict[str, Callable[..., Any]]:
        from lstmgui.kinds.pairs.measures import PAIR_MEASURES

        return PAIR_MEASURES


KIND = PairKind()
