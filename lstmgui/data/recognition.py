"""Telling which kind of data a file holds, when nobody has said."""

from lstmgui.data.kind import Asked, Kind, Recognition
from lstmgui.data.registry import all_kinds, usual_kind
from lstmgui.progress import Report, unwatched
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.source import Source


def recognised(source: Source, asked: Asked, report: Report = unwatched) -> tuple[Kind, Recognition]:
    """The kind that is surest of it. Where none knows it, that is the usual kind, with Recognition.NO."""
    best = usual_kind(), Recognition.NO
    for kind in all_kinds():
        recognition = kind.recognise(source, asked, report)
        if recognition == Recognition.SURE:
            return kind, recognition
        if recognition > best[1]:
            best = kind, recognition
    return best


def better_kind(corpus: Corpus) -> Kind | None:
    """Another kind that would suit what was read, as lines suit a list of names."""
    others = (kind for kind in all_kinds() if kind.name != corpus.reading.kind)
    return next((kind for kind in others if kind.would_suit(corpus)), None)
