"""Which examples are held out."""

from weakref import WeakKeyDictionary

import numpy as np

from lstmgui.data.dataset import shuffled
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.nn.functions import Array

HELD_OUT_SHARE = 0.2

# The window makes a dataset for every snapshot of a run, so the last split of each corpus is kept.
_splits: WeakKeyDictionary[Labelled, tuple[tuple[int, float], Array]] = WeakKeyDictionary()
_overlaps: WeakKeyDictionary[Labelled, WeakKeyDictionary[Labelled, Array]] = WeakKeyDictionary()


def is_held_out(corpus: Labelled, seed: int, share: float) -> Array:
    """True for each example that is held out: `share` of those of every label.

    A sequence that has several labels goes to one side with all of them.
    """
    known = _splits.get(corpus)
    if known and known[0] == (seed, share):
        return known[1]
    order = shuffled(corpus.count, seed, 0)
    firsts = order[corpus.alike[order] == order]  # one example of each different sequence
    held = np.zeros(corpus.count, bool)
    for label in range(len(corpus.labels)):
        own = firsts[corpus.targets[firsts] == label]
        wanted = min(round(share * len(own)), len(own) - 1)  # one is always left to learn the label from
        held[own[:wanted]] = True
    held = held[corpus.alike]  # the others follow their first
    _splits[corpus] = (seed, share), held
    return held


def is_also_in(corpus: Labelled, second: Labelled) -> Array:
    """True for each example of `corpus` whose sequence is in `second` too."""
    known = _overlaps.setdefault(corpus, WeakKeyDictionary())
    if second not in known:
        others = set(second.keys)
        known[second] = np.array([key in others for key in corpus.keys])
    return known[second]
