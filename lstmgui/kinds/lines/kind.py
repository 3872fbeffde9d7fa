"""A list of lines as a kind of data."""

from argparse import BooleanOptionalAction
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lstmgui.data.codec import TokenCodec
from lstmgui.data.material import Material, TextName
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.flags import Flag
from lstmgui.i18n import mark, tr
from lstmgui.kinds.language.base import LanguageKind
from lstmgui.kinds.language.predict import sample_tokens
from lstmgui.kinds.lines.corpus import LineReading, Lines, looks_like_a_list, read_lines
from lstmgui.kinds.lines.dataset import LineDataset
from lstmgui.kinds.lines.predict import LineRequest, marked_lines, write_lines
from lstmgui.progress import Report
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.source import Source
from lstmgui.storage.layout import stored_tokens, wrong
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.generator import WrittenLine
from lstmgui.tokens.tokenizers import line_end
from lstmgui.training.run import Run

LINES_IN_A_BATCH = 64  # rows are short, so this is about as many tokens as a batch of running text


@dataclass(frozen=True)
class LineCodec(TokenCodec):
    @property
    def line_end(self) -> int | None:
        return self.vocabulary.id_of(line_end(self.tokenizer))


class LineKind(LanguageKind):
    name = "lines"
    noun = mark("a list (--lines)")
    reading = LineReading
    request = LineRequest
    switch = Flag(
        "--lines", mark("one example to a line, for names and titles"), {"action": BooleanOptionalAction}
    )
    suggestion = mark("{name} looks like a list. To learn each line by itself, add --lines.")
    ignored_settings = frozenset({"T", "stateful"})
    predicts_with_data = True  # to tell copies from new lines

    def would_suit(self, corpus: Corpus) -> bool:
        return isinstance(corpus, TokenCorpus) and looks_like_a_list(corpus)

    def read(self, source: Source, reading: LineReading, learnt: TokenCodec | None, report: Report) -> Lines:
        return read_lines(source, reading, learnt.vocabulary if learnt else None, report)

    def codec(self, corpus: Lines, learnt: object = None, settings: object = None) -> LineCodec:
        return LineCodec(corpus.vocabulary, corpus.reading.tokenizer)

    def stored_codec(self, description: Mapping[str, Any], texts: list[TextName]) -> LineCodec:
        codec = LineCodec(*stored_tokens(description, texts))
        if codec.line_end is None:
            raise wrong("vocabulary")
        return codec

    def sizes(self, material: Material) -> dict[str, int]:
        """T is the longest line, where the lines are at hand."""
        files = (material.corpus, material.held_out)
        longest = [each.longest for each in files if isinstance(each, Lines)]
        return material.codec.sizes | ({"T": max(longest)} if longest else {})

    def counts(self, corpus: Lines) -> dict[str, Any]:
        return {"lines": corpus.count, "T": corpus.longest}

    def defaults(self, material: Material, base: Settings) -> Settings:
        return replace(base, N=LINES_IN_A_BATCH) if base.N == Settings.N else base

    def dataset(self, settings: Settings, material: Material) -> LineDataset:
        return LineDataset(settings, material)

    def smaller_batch_note(self, given: Settings) -> str:
        return tr("There are too few lines for the usual batch, so N={N}.", N=given.N)

    def whole_lines(self, run: Run, prompt: Sequence[int], drawn: Sequence[int]) -> tuple[WrittenLine, ...]:
        return marked_lines(run, prompt, drawn)

    def sample(self, run: Run, report: Report, quick: bool) -> list[int]:
        return sample_tokens(run)

    def predict(self, run: Run, request: LineRequest) -> Result:
        return write_lines(run, request)


KIND = LineKind()
