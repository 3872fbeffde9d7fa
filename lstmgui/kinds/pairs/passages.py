"""The questions that an encoder reads while Neurons watches its units."""

from collections.abc import Sequence

import numpy as np

from lstmgui.analysis.passage import Passage, Passages, check_passage_length, check_typed, nothing_typed
from lstmgui.data.material import Material
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.corpus import Pairs
from lstmgui.limits import MAX_PASSAGE_TOKENS
from lstmgui.tokens.tokenizers import pieces
from lstmgui.training.run import Run

QUESTIONS = 24


class QuestionPassages(Passages):
    def sources(self, material: Material) -> tuple[str, ...]:
        return ("corpus", "typed") if material.corpus else ("typed",)

    def from_corpus(self, run: Run, number: int = 0) -> Passage:
        pairs = run.material.corpus
        assert isinstance(pairs, Pairs)
        room = MAX_PASSAGE_TOKENS // (pairs.sizes.S + 1)
        count = max(1, min(QUESTIONS, room, pairs.count))
        chosen = (np.arange(count) + number * count) % pairs.count
        return _passage(run, [pairs.question(pair).tolist() for pair in chosen.tolist()])

    def typed(self, run: Run, text: str) -> Passage:
        check_typed(text)
        if not text.strip():
            raise nothing_typed()
        codec = pair_codec(run.material)
        asked = [codec.question(line) for line in text.splitlines() if line.strip()]
        check_passage_length(sum(len(question) + 1 for question, _ in asked))
        unknown = dict.fromkeys(token for _, tokens in asked for token in tokens)
        return _passage(run, [question for question, _ in asked], tuple(unknown))


def _passage(run: Run, questions: Sequence[Sequence[int]], unknown: tuple[str, ...] = ()) -> Passage:
    """A question to a line. The line's end stands for the hand-over to the decoder."""
    codec = pair_codec(run.material)
    ids: list[int] = []
    written: list[str] = []
    starts = []
    for question in questions:
        starts.append(len(ids))
        ids += [*question, codec.start]
        written += [*pieces((codec.vocabulary[token] for token in question), codec.tokenizer), "\n"]
    return Passage(np.array(ids, int), tuple(written), tuple(starts), unknown=unknown)
