"""Giving tokens their ids. Long arrays are walked in slices, to keep memory flat and the GIL free."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from lstmgui.progress import Report, unwatched
from lstmgui.tokens.vocabulary import UNKNOWN, Vocabulary

Ids = NDArray[np.int32]
DROPPED = -1

_SLICE = 2**20


class Numbering:
    """Collects a text's ids, in order of first appearance."""

    def __init__(self) -> None:
        self._id_of: defaultdict[str, int] = defaultdict(count().__next__)
        self._id_of_code = np.full(0x110000, -1, np.int32)
        self._ids = array("i")  # grows in place, where joining arrays would need twice the memory

    def __len__(self) -> int:
        return len(self._ids)

    def add_words(self, words: Sequence[str]) -> None:
        self._ids.frombytes(np.fromiter(map(self._id_of.__getitem__, words), np.int32, len(words)).tobytes())

    def add_characters(self, text: str) -> None:
        codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
        ids = self._id_of_code.take(codes)
        if new := codes[ids < 0].tolist():
            for code in dict.fromkeys(new):
                self._id_of_code[code] = self._id_of[chr(code)]
            ids = self._id_of_code.take(codes)
        self._ids.frombytes(ids.tobytes())

    def close_line(self, line_end: str) -> None:
        """End on exactly one line end, whatever white space the text ended with."""
        tokens = list(self._id_of)
        while self._ids and (tokens[self._ids[-1]].isspace() or tokens[self._ids[-1]] == line_end):
            self._ids.pop()
        used = int(np.frombuffer(self._ids, np.int32).max(initial=-1)) + 1
        self._id_of = defaultdict(count(used).__next__, zip(tokens, range(used), strict=False))
        self.add_words([line_end])

    def result(self) -> tuple[list[str], Ids]:
        return list(self._id_of), np.frombuffer(self._ids, np.int32)


def _slices(ids: Ids, report: Report) -> Iterator[Ids]:
    for start in range(0, len(ids), _SLICE):
        report(start / len(ids))
        yield ids[start : start + _SLICE]


def count_ids(ids: Ids, V: int, report: Report = unwatched) -> NDArray[np.int64]:
    counts = np.zeros(V, np.int64)
    for part in _slices(ids, report):
        counts += np.bincount(part, minlength=V)
    return counts


def commonest(tokens: list[str], counts: NDArray[np.int64], V: int) -> Vocabulary:
    """<unk> and the V-1 commonest other tokens, in the order that the text first needs them."""
    ranked = [tokens[index] for index in np.argsort(-counts, kind="stable")[:V]]
    kept = Vocabulary([UNKNOWN, *[token for token in ranked if token != UNKNOWN][: V - 1]])
    return Vocabulary(list(dict.fromkeys(kept[kept.id_of(token) or 0] for token in tokens)))


def look_up(tokens: list[str], vocabulary: Vocabulary) -> Ids:
    """Each token's id in a given vocabulary, or DROPPED."""
    found = map(vocabulary.id_of, tokens)
    return np.array([DROPPED if token_id is None else token_id for token_id in found], np.int32)


def renumber(ids: Ids, table: Ids, report: Report) -> Ids:
    """Map ids through the table in place, closing the gaps of those that are DROPPED."""
    length = 0
    for part in _slices(ids, report):
        mapped = table.take(part)
        mapped = mapped[mapped != DROPPED]
        ids[length : length + len(mapped)] = mapped
        length += len(mapped)
    return ids[:length]
