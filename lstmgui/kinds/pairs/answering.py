"""An encoder and decoder's answers: greedily, by chance, by beam search, or led by the truth.

It runs the textbook code and steers it through an intervention, so any what-if applies to it as well.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lstmgui.kinds.pairs.codec import PairCodec
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array, log_softmax
from lstmgui.nn.interpreter import Intervention, forward
from lstmgui.nn.model import Model
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.sampling import Sampling, too_large

Tokens = Sequence[int]


@dataclass(frozen=True, eq=False)
class Answer:
    question: tuple[int, ...]  # in reading order, whichever way the encoder read it
    inputs: tuple[int, ...]  # what the decoder read: the start mark, then its own tokens or the true ones
    tokens: tuple[int, ...]  # what it wrote, with the end mark or the spaces that fill it
    log_p: Array  # (T,V) the model's own, before temperature and cuts
    attention: Array | None  # (T,S) over `question`

    @property
    def probabilities(self) -> Array:
        """(T,) of each token written."""
        return np.exp(self.log_p[np.arange(len(self.tokens)), self.tokens])

    @property
    def log_probability(self) -> float:
        return float(self.log_p[np.arange(len(self.tokens)), self.tokens].sum())


@dataclass(frozen=True)
class Candidate:
    """A node of a beam search's tree: one more token after its parent's."""

    parent: int | None  # its place among the candidates; None for a first token
    t: int
    token: int
    probability: float  # of this token
    log_probability: float  # of all the tokens up to it
    kept: bool  # or it just missed the beam


@dataclass(frozen=True, eq=False)
class Beam:
    answers: list[Answer]  # the likeliest first
    ends: list[int]  # the place of each answer's last token among the candidates
    candidates: list[Candidate]  # by timestep, the likeliest first


@dataclass
class _Steering:
    """What each row of the decoder reads next, and which row's state it goes on from."""

    tokens: Array
    parents: Array | slice = field(default_factory=lambda: slice(None))


class Answerer:
    """Questions are ids in reading order, as `PairCodec.question` gives them. The model is untouched."""

    def __init__(
        self,
        model: Model,
        codec: PairCodec,
        intervene: Intervention | None = None,
        report: Report = unwatched,
    ) -> None:
        self._model = model
        self._codec = codec
        self._intervene = intervene
        self._report = report

    def greedy(self, questions: Sequence[Tokens]) -> list[Answer]:
        """Several at once take little longer than one."""
        return self._written(questions, lambda log_p: int(log_p.argmax()))

    def sampled(self, question: Tokens, sampling: Sampling, seed: int) -> Answer:
        random = np.random.default_rng(seed)
        return self._written([question], lambda log_p: sampling.draw(log_p, random))[0]

    def forced(self, question: Tokens, truth: Tokens) -> Answer:
        """Teacher forcing, as in training: it writes its likeliest token, but reads on from the true one."""
        return self._written([question], lambda log_p: int(log_p.argmax()), truth)[0]

    def beam(self, question: Tokens, width: int, skip: Tokens = ()) -> Beam:
        """Keep the likeliest `width` answers so far at each step, finished or not, whatever their lengths."""
        steering = _Steering(np.full(width, self._codec.start))
        end = self._codec.end
        candidates: list[Candidate] = []
        made_by: list[tuple[Array, Array | None]] = []  # for each candidate: its step's log p and attention
        growing: list[int | None] = [None]  # by row
        best: list[int] = []
        for t, (log_p, attention) in enumerate(self._steps([question] * width, steering)):
            before = [0.0 if place is None else candidates[place].log_probability for place in growing]
            totals = log_p[: len(growing)] + np.array(before)[:, None]
            totals[:, list(skip)] = -np.inf
            finished = [place for place in best if candidates[place].token == end]
            rivals = np.array([candidates[place].log_probability for place in finished])
            rows = []
            kept = []
            for rank, (row, token) in enumerate(_largest(totals, 2 * width)):
                total = float(totals[row, token])
                keeps = rank + int(np.count_nonzero(rivals >= total)) < width
                if keeps:
                    kept.append(len(candidates))
                    if token != end:
                        rows.append(row)
                candidates.append(Candidate(growing[row], t, token, np.exp(log_p[row, token]), total, keeps))
                made_by.append((log_p[row], None if attention is None else attention[row]))
            best = sorted(finished + kept, key=lambda place: -candidates[place].log_probability)[:width]
            unfinished = [place for place in kept if candidates[place].token != end]
            if not unfinished:
                break
            growing = [*unfinished]
            steering.parents = np.resize(rows, width)
            steering.tokens = np.resize([candidates[place].token for place in unfinished], width)
        paths = [_path(candidates, place) for place in best]
        answers = [
            self._answer(question, [candidates[k].token for k in path], [made_by[k] for k in path])
            for path in paths
        ]
        return Beam(answers, best, candidates)

    def _written(
        self, questions: Sequence[Tokens], choose: Callable[[Array], int], truth: Tokens = ()
    ) -> list[Answer]:
        steering = _Steering(np.full(len(questions), self._codec.start))
        tokens: list[list[int]] = [[] for _ in questions]
        steps: list[list[tuple[Array, Array | None]]] = [[] for _ in questions]
        open_rows = list(range(len(questions)))
        for t, (log_p, attention) in enumerate(self._steps(questions, steering, len(truth))):
            for row in open_rows:
                tokens[row].append(choose(log_p[row]))
                steps[row].append((log_p[row], None if attention is None else attention[row]))
            steering.tokens = np.array([truth[t] if len(truth) else own[-1] for own in tokens])
            open_rows = [row for row in open_rows if steering.tokens[row] != self._codec.end]
            if not open_rows:
                break
        return [self._answer(*parts, truth) for parts in zip(questions, tokens, steps, strict=True)]

    def _answer(
        self, question: Tokens, tokens: Tokens, steps: list[tuple[Array, Array | None]], truth: Tokens = ()
    ) -> Answer:
        log_p, weights = zip(*steps, strict=True)
        attention = None if weights[0] is None else np.stack(weights)[:, : len(question)][:, self._order]
        inputs = self._codec.start, *(truth if len(truth) else tokens)[: len(tokens) - 1]
        question = tuple(map(int, question))
        inputs = tuple(map(int, inputs))
        return Answer(question, inputs, tuple(tokens), np.stack(log_p), attention)

    @property
    def _order(self) -> slice:
        """From reading order to the encoder's, and back."""
        return slice(None, None, -1 if self._model.specification.reverse else 1)

    def _steps(
        self, questions: Sequence[Tokens], steering: _Steering, length: int = 0
    ) -> Iterator[tuple[Array, Array | None]]:
        """Each timestep's log p (N,V) and attention (N,S). Set `steering` before asking for the next."""
        model = self._model
        length = length or self._codec.longest_answer
        decoder = self._model.network.phases[-1]
        states = {(block.name, f"{z}_prev") for block in decoder.cells for z in block.layer.states}

        def steer(block: str, t: int, name: str, value: Any) -> Any:
            if (block, name) == (decoder.blocks[0].name, "token"):
                value = steering.tokens
            elif (block, name) in states:
                value = value[steering.parents]
            return self._intervene(block, t, name, value) if self._intervene else value

        passing = forward(model, self._batch(questions, length), model.zero_state(len(questions)), steer)
        attention = None
        while True:
            with np.errstate(all="ignore"):
                if (step := next(passing, None)) is None:
                    return
            block, t, s = step
            self._report(t / length if block in decoder.blocks else 0)
            if "attention" in s:
                attention = s.attention
            elif block.layer.prediction:
                if not np.isfinite(s.scores).all():
                    raise too_large()
                yield log_softmax(s.scores.astype(np.float64)), attention

    def _batch(self, questions: Sequence[Tokens], length: int) -> Batch:
        lengths = np.array([len(question) for question in questions])
        read = np.arange(lengths.max()) < lengths[:, None]
        xs = np.zeros(read.shape, int)
        unwritten = np.zeros((len(questions), length), int)
        xs[read] = np.concatenate([question[self._order] for question in questions])
        return Batch(xs, unwritten, more={"ys": unwritten, "read": read})


def _largest(totals: Array, count: int) -> list[tuple[int, int]]:
    """The places of the largest finite numbers, largest first."""
    flat = totals.ravel()
    least = np.partition(flat, -min(count, len(flat)))[-min(count, len(flat))]
    places = np.flatnonzero((flat >= least) & np.isfinite(flat))
    ranked = places[np.argsort(-flat[places], kind="stable")][:count]
    return [divmod(int(place), totals.shape[1]) for place in ranked]


def _path(candidates: list[Candidate], last: int) -> list[int]:
    path = [last]
    while (parent := candidates[path[-1]].parent) is not None:
        path.append(parent)
    return path[::-1]
