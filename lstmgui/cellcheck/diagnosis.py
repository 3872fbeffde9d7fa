"""A mistake is recognised when making it on purpose gives the learner's own numbers."""

from itertools import combinations

from lstmgui.cellcheck.case import agree, results
from lstmgui.cellcheck.mistakes import Mistake, catalogue
from lstmgui.nn.cells import Cell
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched


def diagnose(cell: Cell, theirs: dict[str, Array], report: Report = unwatched) -> tuple[Mistake, ...]:
    """The one or two mistakes that reproduce most of their results, the first wrong one included."""

    def reproduced(*mistakes: Mistake) -> int:
        report(1)
        ours = results(cell, {name: line for mistake in mistakes for name, line in mistake.lines.items()})
        return next((k for k, name in enumerate(theirs) if not agree(theirs[name], ours[name])), len(theirs))

    right = reproduced()
    if right == len(theirs):
        return ()
    singles = {mistake: reproduced(mistake) for mistake in catalogue(cell)}
    best: tuple[Mistake, ...] = ()
    most = right
    if max(singles.values()) > right:
        best, most = (max(singles, key=singles.__getitem__),), max(singles.values())
    # A mistake that spoils a result which they have right cannot be one of a pair.
    for pair in combinations([mistake for mistake, count in singles.items() if count >= right], 2):
        if most == len(theirs):
            break
        if pair[0].lines.keys().isdisjoint(pair[1].lines) and (count := reproduced(*pair)) > most:
            best, most = pair, count
    textbook = results(cell)

    def first_spoilt(mistake: Mistake) -> int:
        return [agree(value, textbook[name]) for name, value in results(cell, mistake.lines).items()].index(
            False
        )

    return tuple(sorted(best, key=first_spoilt))
