"""A corpus of separate examples, which are shuffled and each read from a zero state."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.numbering import Ids

Places = NDArray[np.int64]


@dataclass(frozen=True, eq=False, kw_only=True)
class Examples(TokenCorpus):
    """`ids` has one example after another, in the file's order."""

    starts: Places  # where each begins in `ids`, and where the last one ends
    alike: Places  # for each example, the index of the first one with the same key

    @property
    def count(self) -> int:
        return len(self.starts) - 1

    def key(self, example: int) -> Ids:
        """What makes two of them repeats, which may not be both trained on and held out."""
        return self.ids[self.starts[example] : self.starts[example + 1]]


def first_alike(ids: Ids, begins: Places, ends: Places) -> Places:
    data = ids.tobytes()
    first = dict[bytes, int]()
    spans = zip((begins * ids.itemsize).tolist(), (ends * ids.itemsize).tolist(), strict=False)
    return np.array([first.setdefault(data[begin:end], place) for place, (begin, end) in enumerate(spans)])
