"""Drawing the next token from a model's scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.tokens.vocabulary import END_OF_LINE, Vocabulary, visible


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


def find_token(typed: str, vocabulary: Vocabulary) -> int | None:
    """A token as it is written or as it is shown, so that ␣ and ↵ can be typed too."""
    shown = {visible(space): space for space in " \n\t\u3000"} | {"\\n": "\n"}
    meant = shown.get(typed, typed)
    spellings = (typed, meant, END_OF_LINE if meant == "\n" else meant)
    return next((i for i in map(vocabulary.id_of, spellings) if i is not None), None)


def unknown_note(tokens: Sequence[str], vocabulary: Vocabulary, most: int = 30) -> str:
    """What became of typed tokens that the vocabulary lacks."""
    listed = " ".join(map(visible, tokens[:most]))
    if len(tokens) > most:
        listed += " …"
    if vocabulary.unknown_id is None:
        return tr("Not in the vocabulary, so left out: {tokens}", tokens=listed)
    return tr("Not in the vocabulary, so read as <unk>: {tokens}", tokens=listed)


def skipped_ids(tokens: Sequence[str], vocabulary: Vocabulary) -> tuple[tuple[int, ...], list[str]]:
    """The ids of the tokens that the vocabulary has, and the tokens that it has not."""
    found = {token: find_token(token, vocabulary) for token in tokens}
    return tuple(i for i in found.values() if i is not None), [t for t, i in found.items() if i is None]
