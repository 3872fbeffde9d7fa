"""The book's mini-batches: N rows that each read on through the text, T tokens at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.numbering import Ids


@dataclass(frozen=True, eq=False)
class Stream:
    """L ids, which make L-1 pairs of an input and the target after it."""

    ids: Ids
    answers: NDArray[np.bool_] | None = None
    period: int = 1

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def pairs(self) -> int:
        return len(self.ids) - 1

    def offsets(self, N: int) -> NDArray[np.int64]:
        """Where each row starts; in a task, at the start of an episode."""
        stride = self.pairs // N // self.period * self.period
        return np.arange(N, dtype=np.int64) * stride

    def positions(self, N: int, T: int, position: int) -> NDArray[np.int64]:
        """Where the inputs are, once each row has read `position` tokens."""
        return (self.offsets(N)[:, None] + np.arange(position, position + T)) % self.pairs

    def batch(self, N: int, T: int, position: int) -> tuple[Ids, Ids, NDArray[np.bool_] | None]:
        """Inputs, targets and, in a task, which targets are scored: (N,T) each."""
        inputs = self.positions(N, T, position)
        targets = inputs + 1
        return self.ids[inputs], self.ids[targets], None if self.answers is None else self.answers[targets]

    def iterations_per_epoch(self, N: int, T: int) -> int:
        return self.pairs // (N * T)

    def fits(self, N: int, T: int) -> bool:
        return self.pairs >= N * T

    def sizes_that_fit(self, N: int, T: int) -> tuple[int, int]:
        """N is reduced before T, since T decides how far back the model can learn."""
        T = max(1, min(T, self.pairs))
        return max(1, min(N, self.pairs // T)), T


def split(corpus: TokenCorpus, held_out_share: float) -> tuple[Stream, Stream | None]:
    """The text to train on, and its last share, held out. A share too small to score is not taken."""
    if not 0 <= held_out_share < 1:
        raise UserError(tr("The held-out share must be at least 0 and below 1, such as 0.05."))
    ids = corpus.ids
    answers = corpus.answers
    period = corpus.period

    def stream(start: int, end: int) -> Stream:
        return Stream(ids[start:end], None if answers is None else answers[start:end], period)

    def share_of(count: int) -> int:
        return int(count * held_out_share + 1e-6)  # 100 × 0.29 is 28.999… in floating point

    episodes = (len(ids) - 1) // period
    if period > 1 and episodes:
        end = episodes * period
        cut = end - min(share_of(episodes), episodes - 1) * period
        return stream(0, cut + 1), stream(cut, end + 1) if cut < end else None
    cut = max(2, len(ids) - share_of(len(ids)))
    if len(ids) - cut < 2:
        return stream(0, len(ids)), None
    return stream(0, cut), stream(cut, len(ids))
