"""A mistake is recognised when making it on purpose gives the learner's own numbers."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import combinations, islice

import numpy as np

from lstmgui.cellcheck.comparison import agree
from lstmgui.cellcheck.forms import Form
from lstmgui.cellcheck.mistakes import ClassicMistake, catalogue
from lstmgui.cellcheck.textbook import textbook_class
from lstmgui.cellcheck.trials import trials_of
from lstmgui.cellcheck.unusable import Unusable
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched

Key = tuple[int, str, str]  # trial, stage, name
Mistakes = tuple[ClassicMistake, ...]
FEW_ENOUGH_FOR_THREE = 12


def answers(form: Form, trials: Iterable[int], mistakes: Mistakes = ()) -> Iterator[tuple[Key, Array]]:
    """Computed only as far as they are read."""
    made = textbook_class(form, {name: line for each in mistakes for name, line in each.lines.items()})
    for number in trials:
        trial = trials_of(form)[number]
        for result in trial.script(trial.bench(form, made)):
            yield (number, result.stage, result.name), result.values


def agreeing(form: Form, theirs: Mapping[Key, Array], mistakes: Mistakes = ()) -> tuple[int, bool]:
    """How many of their results, from the first on, the textbook gives when it makes these mistakes,
    and whether it then gave another. Either may instead fail, as such code does at some sizes."""
    count = 0
    with suppress(ValueError, IndexError, Unusable), np.errstate(all="ignore"):
        for key, ours in answers(form, dict.fromkeys(key[0] for key in theirs), mistakes):
            if key not in theirs or not agree(theirs[key], ours):
                return count, key in theirs
            count += 1
    return count, False


def diagnose(
    form: Form, theirs: Mapping[Key, Array], of_cell: Mistakes = (), report: Report = unwatched
) -> Mistakes:
    """The fewest mistakes that reproduce most of their results, the first wrong one included.

    A time layer's are likely to include those `of_cell`, which are tried first.
    """

    def reproduced(mistakes: Mistakes) -> int:
        report(1)
        names = [name for mistake in mistakes for name in mistake.lines]
        return agreeing(form, theirs, mistakes)[0] if len(set(names)) == len(names) else -1

    right = reproduced(())
    best: Mistakes = ()
    most = right
    counts: dict[Mistakes, int] = {}

    def consider(candidates: Iterable[Mistakes]) -> None:
        nonlocal best, most
        for mistakes in candidates:
            if most == len(theirs):
                return
            counts[mistakes] = reproduced(mistakes)
            if counts[mistakes] > most:
                best = mistakes
                most = counts[mistakes]

    known = catalogue(form)
    consider([of_cell, *((*of_cell, each) for each in known if of_cell and each.in_loop)])
    consider((each,) for each in known)
    # A mistake that spoils a result which they have right cannot be among several.
    possible = [each for each in known if counts.get((each,), -1) >= right]
    if first := best:
        consider((*first, each) for each in possible)
    if most == len(theirs):
        return best
    textbook = dict(islice(answers(form, dict.fromkeys(key[0] for key in theirs)), right + 1))
    culprits = [each for each in possible if agreeing(form, textbook, (each,))[0] == right]
    for size in (2, 3) if len(culprits) <= FEW_ENOUGH_FOR_THREE else (2,):
        several = combinations(culprits, size)
        consider(each for each in several if not form.over_time or any(one.in_loop for one in each))
    if best is not first:
        consider([(*best, each) for each in possible])
    return best
