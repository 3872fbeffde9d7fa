"""What a language model reads while Neurons watches its units."""

from collections.abc import Sequence

import numpy as np

from lstmgui.analysis.passage import Passage, Passages, check_passage_length, check_typed, nothing_typed
from lstmgui.data.material import Material
from lstmgui.data.tasks import task_named
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.tokenizers import encode_prompt, line_end, pieces
from lstmgui.training.run import Run
from lstmgui.training.sample import SAMPLING, generator_of

OPENING = 30  # tokens that come before the one picked at first


class LanguagePassages(Passages):
    def sources(self, material: Material) -> tuple[str, ...]:
        own = ("corpus",) if material.corpus else ()
        return (*own, "generated", "typed")

    def from_corpus(self, run: Run, number: int = 0) -> Passage:
        """From the start of a line, where one is near."""
        corpus = run.material.corpus
        assert isinstance(corpus, TokenCorpus)
        length = _usual_length(run)
        start = number % max(1, len(corpus.ids) // length) * length
        end_of_line = corpus.vocabulary.id_of(line_end(run.material.tokenizer))
        ends = np.flatnonzero(corpus.ids[start : start + length // 2] == end_of_line)
        if start and len(ends):
            start += int(ends[0]) + 1
        pick = OPENING
        if corpus.answers is not None:
            answers = corpus.answers[start + 1 : start + length]
            if answers.any():
                pick = int(answers.argmax())
        return passage_of(run, corpus.ids[start : start + length].tolist(), pick=pick)

    def generated(self, run: Run, seed: int = 0, report: Report = unwatched) -> Passage:
        generator = generator_of(run, [], seed)
        length = _usual_length(run)
        ids = []
        for place in range(length):
            report(place / length)
            ids.append(generator.draw(SAMPLING).token)
        return passage_of(run, ids)

    def typed(self, run: Run, text: str) -> Passage:
        check_typed(text)
        ids, unknown = encode_prompt(text, run.material.tokenizer, run.material.vocabulary)
        check_passage_length(len(ids))
        if unknown and not ids:
            raise UserError(
                tr("The model knows none of these tokens. Type text like that which it learnt from.")
            )
        if not ids:
            raise nothing_typed()
        return passage_of(run, ids, unknown, pick=len(ids) - 1)


def passage_of(run: Run, ids: Sequence[int], unknown: Sequence[str] = (), pick: int = OPENING) -> Passage:
    codec = run.material.tokens
    if codec.line_end is not None and ids[0] != codec.line_end:
        ids = [codec.line_end, *ids]
        pick += 1
    written = pieces((codec.vocabulary[token] for token in ids), codec.tokenizer)
    line_ends = [place for place, piece in enumerate(written[:-1]) if piece == "\n"]
    is_task = task_named(run.material.text.name) is not None
    starts = {0}
    if codec.line_end is not None:
        starts.update(line_ends)  # a line's end is read as the start of the next
    elif is_task and not run.settings.stateful:
        starts.update(place + 1 for place in line_ends)  # it has only ever met an episode from a zero state
    first_pick = min(pick, len(ids) - 1)
    return Passage(
        np.array(ids, int), tuple(written), tuple(sorted(starts)), is_task, tuple(unknown), first_pick
    )


def _usual_length(run: Run) -> int:
    return 1000 if run.material.tokenizer == "char" else 400
