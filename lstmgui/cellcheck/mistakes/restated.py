"""The classic mistakes, as they apply to a cell that is written as two functions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lstmgui.cellcheck.functions import BOOK_ORDER, FunctionPair
from lstmgui.cellcheck.mistakes.mistake import ClassicMistake
from lstmgui.i18n import mark

OTHER_ORDER = mark(
    "Your function cuts its weights in the order {order}, but they are given in the order {book}. "
    "Any order can learn, but weights made for one are wrong in another."
)


def for_functions(mistakes: Iterable[ClassicMistake], pair: FunctionPair) -> Iterator[ClassicMistake]:
    for mistake in mistakes:
        if mistake.key == "grads-not-stored":  # a function returns them
            continue
        if "order" not in mistake.values:
            yield mistake
        elif pair.order:
            yield _in_order(mistake, pair.order)


def _in_order(mistake: ClassicMistake, given: str) -> ClassicMistake:
    """The mistake says what each of the book's blocks is taken for. A function gets them reordered."""
    taken_for = dict(zip(BOOK_ORDER, mistake.values["order"].split(", "), strict=True))
    values = {"order": ", ".join(taken_for[gate] for gate in given), "book": ", ".join(given)}
    return replace(mistake, values=values, text=OTHER_ORDER if mistake.key == "gate-order" else mistake.text)
