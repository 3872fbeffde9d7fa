"""Letting a model write, one token at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.fast.reader import Reader
from lstmgui.nn.functions import softmax
from lstmgui.nn.model import Model, State
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.sampling import Sampling, too_large
from lstmgui.tokens.vocabulary import END_OF_LINE, Vocabulary


@dataclass(frozen=True)
class Drawn:
    token: int
    probability: float  # the model's own, before temperature and cuts


@dataclass(frozen=True)
class WrittenLine:
    """An example that a model has written to its end."""

    tokens: tuple[int, ...]  # without its end
    copied: bool | None  # from the training data; None where that is not at hand


def opening_token(vocabulary: Vocabulary) -> int:
    """What the model reads when there is no prompt: a line end, or else the corpus's first token."""
    found = (vocabulary.id_of(token) for token in (END_OF_LINE, "\n"))
    return next((token for token in found if token is not None), 0)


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
        if line_end is not None:
            prompt = [line_end, *prompt]
        *earlier, last = prompt or [opening_token(vocabulary)]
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
