"""Sampling text from a model, one token at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.fast import Reader
from lstmgui.nn.functions import Array, softmax
from lstmgui.nn.model import Model, State
from lstmgui.progress import Report, unwatched
from lstmgui.text.vocabulary import END_OF_LINE, Vocabulary, visible


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0  # 0 always takes the likeliest token
    top_k: int = 0  # 0 is off
    top_p: float = 1.0
    skip: tuple[int, ...] = ()  # ids that are never produced

    def check(self, V: int) -> None:
        if not (math.isfinite(self.temperature) and self.temperature >= 0):
            raise UserError(tr("The temperature must be 0 or more. 0 always takes the likeliest token."))
        if self.top_k < 0:
            raise UserError(tr("Top-k must be 0 (off) or a number of tokens."))
        if not 0 < self.top_p <= 1:
            raise UserError(tr("Top-p must be above 0 and at most 1 (off)."))
        if len(set(self.skip)) >= V:
            raise UserError(tr("Every token is skipped. Leave at least one."))

    def chances(self, scores: Array) -> Array:
        """The distribution that is really drawn from."""
        scores = scores.astype(np.float64)
        if self.skip:
            scores[list(self.skip)] = -np.inf
        if self.temperature == 0:
            return (np.arange(len(scores)) == scores.argmax()).astype(np.float64)
        with np.errstate(over="ignore"):
            chances = np.exp((scores - scores.max()) / self.temperature)
        if self.top_k or self.top_p < 1:
            order = np.argsort(-chances, kind="stable")
            kept = order[: self.top_k or None]
            running = np.cumsum(chances[kept])
            count = min(len(kept), int(np.searchsorted(running, self.top_p * running[-1])) + 1)
            chances[order[count:]] = 0
        return chances / chances.sum()

    def draw(self, scores: Array, random: np.random.Generator) -> int:
        running = self.chances(scores).cumsum()
        return int(running.searchsorted(random.random() * running[-1], side="right"))


def too_large() -> UserError:
    return UserError(tr("The model's weights are too large to give probabilities. Reset or rewind it."))


@dataclass(frozen=True)
class Drawn:
    token: int
    probability: float  # the model's own, before temperature and cuts


def opening_token(vocabulary: Vocabulary) -> int:
    """What the model reads when there is no prompt: a line end, or else the corpus's first token."""
    found = (vocabulary.id_of(token) for token in (END_OF_LINE, "\n"))
    return next((token for token in found if token is not None), 0)


@dataclass(frozen=True)
class Writing:
    """What the learner asks for, as it is typed."""

    prompt: str = ""
    length: int = 300
    temperature: float = 0.7
    top_k: int = 0
    top_p: float = 1.0
    seed: int = 0
    skip: str = ""
    stop: str = ""  # a token that ends the text
    # For a model that answers questions, of which `prompt` is one.
    decoding: Literal["greedy", "sampled", "beam", "forced"] = "greedy"
    beam: int = 3
    truth: str = ""  # the right answer, for teacher forcing
    horizon: int = 0  # how many steps of a series to forecast; 0 is T


def find_token(typed: str, vocabulary: Vocabulary) -> int | None:
    """A token as it is written or as it is shown, so that ␣ and ↵ can be typed too."""
    shown = {visible(space): space for space in " \n\t\u3000"} | {"\\n": "\n"}
    meant = shown.get(typed, typed)
    spellings = (typed, meant, END_OF_LINE if meant == "\n" else meant)
    return next((i for i in map(vocabulary.id_of, spellings) if i is not None), None)


def unknown_note(tokens: Sequence[str], vocabulary: Vocabulary, most: int = 30) -> str:
    """What became of typed tokens that the vocabulary lacks."""
    listed = " ".join(map(visible, tokens[:most])) + " …" * (len(tokens) > most)
    if vocabulary.unknown_id is None:
        return tr("Not in the vocabulary, so left out: {tokens}", tokens=listed)
    return tr("Not in the vocabulary, so read as <unk>: {tokens}", tokens=listed)


def skipped_ids(tokens: Sequence[str], vocabulary: Vocabulary) -> tuple[tuple[int, ...], list[str]]:
    """The ids of the tokens that the vocabulary has, and the tokens that it has not."""
    found = {token: find_token(token, vocabulary) for token in tokens}
    return tuple(i for i in found.values() if i is not None), [t for t, i in found.items() if i is None]


class Generator:
    """Continues a prompt. It has its own state and its own random numbers, so the run is untouched.

    With `line_end` it writes lines: each starts from a zero state, and continues the prompt anew.

    With no prompt it starts from `carried`, the state that training has reached. A stateful model met the
    zero state only in its first batch, and one that forgets slowly writes gibberish from there.
    """

    def __init__(
        self,
        model: Model,
        vocabulary: Vocabulary,
        prompt: Sequence[int],
        seed: int,
        report: Report = unwatched,
        line_end: int | None = None,
        carried: State | None = None,
    ) -> None:
        if len(model.network.phases) > 1:
            raise UserError(tr("This model answers questions, and does not continue a text."))
        self._reader = Reader(model)
        if carried and not prompt and line_end is None:
            self._reader.take_state(model, carried)
        self._random = np.random.default_rng(seed)
        self._line_end = line_end
        *earlier, last = (prompt or [opening_token(vocabulary)]) if line_end is None else [line_end, *prompt]
        for place, token in enumerate(earlier):
            report(place / len(earlier))
            self._reader.feed(token)
        self._line_start = None if line_end is None else (self._reader.copy(), last)
        self._feed(last)

    def _feed(self, token: int) -> None:
        self._reader.feed(token)
        self.scores = self._reader.prediction()
        self.probabilities = softmax(self.scores)
        if not math.isfinite(self.probabilities[0]):
            raise too_large()

    def take(self, token: int) -> Drawn:
        drawn = Drawn(token, float(self.probabilities[token]))
        if self._line_start and token == self._line_end:
            reader, token = self._line_start
            self._reader = reader.copy()
        self._feed(token)
        return drawn

    def draw(self, sampling: Sampling) -> Drawn:
        return self.take(sampling.draw(self.scores, self._random))


def whole_lines(prompt: Sequence[int], drawn: Sequence[int], line_end: int) -> list[tuple[int, ...]]:
    """Those that a generator of lines has ended, each with the prompt and its end."""
    ends = [place + 1 for place, token in enumerate(drawn) if token == line_end]
    return [(*prompt, *drawn[start:end]) for start, end in pairwise([0, *ends])]
