"""A short text in a model's own tokens, for the model to read while its units are watched."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstmgui.errors import UserError
from lstmgui.generation import Sampling
from lstmgui.i18n import tr
from lstmgui.limits import MAX_PASSAGE_TOKENS
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.text.pairs import Pairs
from lstmgui.text.series import Series
from lstmgui.text.tasks import task_named
from lstmgui.text.tokenizers import LONGEST_WORD, encode_prompt, line_end, pieces
from lstmgui.training.datasets.series import SeriesDataset
from lstmgui.training.run import Run
from lstmgui.training.sample import generator_of

SAMPLING = Sampling(temperature=0.7)
QUESTIONS, SERIES_ROWS = 24, 300
OPENING = 30  # tokens that come before the one picked at first


@dataclass(frozen=True, eq=False)
class Stretch:
    """Of a series. Row k of `batch` has the T rows that end at the passage's kth."""

    series: Series
    batch: Batch
    features: dict[str, Array]


@dataclass(frozen=True, eq=False)
class Passage:
    ids: Array
    pieces: tuple[str, ...]  # each token as running text has it
    starts: tuple[int, ...]  # the tokens that are read from a zero state
    task: bool = False
    unknown: tuple[str, ...] = ()  # typed tokens that the vocabulary lacks
    first_pick: int = 0  # a token whose prediction is worth a look
    stretch: Stretch | None = None  # of a series, whose rows `ids` are

    def __len__(self) -> int:
        return len(self.ids)


def passage_of(run: Run, ids: Sequence[int], unknown: Sequence[str] = (), pick: int = OPENING) -> Passage:
    material = run.material
    if material.line_end is not None and ids[0] != material.line_end:
        ids, pick = [material.line_end, *ids], pick + 1
    written = pieces((material.vocabulary[token] for token in ids), material.tokenizer)
    task = task_named(material.text.name) is not None
    # Such a model has only ever met an episode from a zero state.
    episodes = written[:-1] if material.lines or (task and not run.settings.stateful) else []
    # A line's end is read as the start of the next, and a task's as the end of its own episode.
    after = 0 if material.lines else 1
    starts = tuple(sorted({0, *(place + after for place, piece in enumerate(episodes) if piece == "\n")}))
    return Passage(np.array(ids, int), tuple(written), starts, task, tuple(unknown), min(pick, len(ids) - 1))


def questions_passage(run: Run, questions: Sequence[Sequence[int]], unknown: Sequence[str] = ()) -> Passage:
    """A question to a line. The line's end stands for the hand-over to the decoder."""
    material, ids, written, starts = run.material, list[int](), list[str](), []
    for question in questions:
        starts.append(len(ids))
        ids += [*question, material.pair_format.start]
        written += [*pieces((material.vocabulary[token] for token in question), material.tokenizer), "\n"]
    return Passage(np.array(ids, int), tuple(written), tuple(starts), unknown=tuple(unknown))


def _series_passage(run: Run, dataset: SeriesDataset, number: int) -> Passage:
    series, T = dataset.series, run.settings.T
    usable = np.arange(series.first, series.rows - 1)  # those with a row after them to forecast
    length = min(len(usable), max(10, min(SERIES_ROWS, 20_000 // T)))
    rows = usable[number % (len(usable) // length) * length :][:length]
    recent = series.before(rows + 1, T + 1)[:, :, 0]
    features = {
        "value": recent[:, -1],
        "change": recent[:, -1] - recent[:, -2],
        "mean": recent[:, 1:].mean(axis=1),
    }
    stretch = Stretch(series, dataset.batch_from(rows + 1 - T), features)
    return Passage(rows, tuple(series.labels(rows)), (), stretch=stretch)


def _usual_length(run: Run) -> int:
    return 1000 if run.material.tokenizer == "char" else 400


def from_corpus(run: Run, number: int = 0) -> Passage:
    """The corpus's `number`th stretch, from the start of a line where one is near."""
    corpus, length = run.material.corpus, _usual_length(run)
    if corpus is None:
        raise UserError(tr("This needs the model's text."))
    if isinstance(dataset := run.dataset, SeriesDataset):
        return _series_passage(run, dataset, number)
    if isinstance(corpus, Pairs):
        count = max(1, min(QUESTIONS, MAX_PASSAGE_TOKENS // (corpus.sizes.S + 1), corpus.count))
        chosen = (np.arange(count) + number * count) % corpus.count
        return questions_passage(run, [corpus.question(pair).tolist() for pair in chosen.tolist()])
    start = number % max(1, len(corpus.ids) // length) * length
    ends = np.flatnonzero(
        corpus.ids[start : start + length // 2] == corpus.vocabulary.id_of(line_end(run.material.tokenizer))
    )
    start += int(ends[0]) + 1 if start and len(ends) else 0
    asked = (
        [] if corpus.answers is None else np.flatnonzero(corpus.answers[start + 1 : start + length]).tolist()
    )
    return passage_of(run, corpus.ids[start : start + length].tolist(), pick=asked[0] if asked else OPENING)


def generated(run: Run, seed: int = 0, report: Report = unwatched) -> Passage:
    generator = generator_of(run, [], seed)
    length, ids = _usual_length(run), []
    for place in range(length):
        report(place / length)
        ids.append(generator.draw(SAMPLING).token)
    return passage_of(run, ids)


def typed(run: Run, text: str) -> Passage:
    too_long = UserError(
        tr(
            "This text has more than {limit} tokens, the most that Neurons reads. Shorten it.",
            limit=f"{MAX_PASSAGE_TOKENS:,}",
        )
    )
    if len(text) > MAX_PASSAGE_TOKENS * LONGEST_WORD:
        raise too_long
    if run.material.pairs and text.strip():
        asked = [run.material.pair_format.question(line) for line in text.splitlines() if line.strip()]
        if sum(len(question) + 1 for question, _ in asked) > MAX_PASSAGE_TOKENS:
            raise too_long
        strange = dict.fromkeys(token for _, unknown in asked for token in unknown)
        return questions_passage(run, [question for question, _ in asked], list(strange))
    ids, unknown = encode_prompt(text, run.material.tokenizer, run.material.vocabulary)
    if len(ids) > MAX_PASSAGE_TOKENS:
        raise too_long
    if unknown and not ids:
        raise UserError(tr("The model knows none of these tokens. Type text like that which it learnt from."))
    if not ids:
        raise UserError(tr("Type or paste a text above, and the model reads it as you go."))
    return passage_of(run, ids, unknown, pick=len(ids) - 1)
