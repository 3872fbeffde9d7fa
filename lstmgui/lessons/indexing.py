"""Taking the numbers in a lesson's formula as places in arrays."""

from typing import Any

from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.lessons.facts import Facts, Unmeasurable
from lstmgui.nn.functions import Array
from lstmgui.tokens.vocabulary import visible


def whole(number: float) -> int:
    if not float(number).is_integer():
        raise UserError(tr("A row, unit, timestep or position must be a whole number."))
    return int(number)


def place_among(number: float, size: int) -> int:
    """The learner may have made the model smaller than the lesson expects."""
    if not -size <= whole(number) < size:
        raise Unmeasurable
    return int(number)


def places_in(array: Array, index: tuple[float, ...]) -> tuple[int, ...]:
    if len(index) != array.ndim:
        raise UserError(
            tr_count("This tensor takes {count} index.", "This tensor takes {count} indices.", array.ndim)
        )
    return tuple(map(place_among, index, array.shape))


def element(array: Array, *index: float) -> Any:
    return array[places_in(array, index)].item()


def row_of(array: Array, row: float) -> Array:
    if not array.ndim:
        raise UserError(tr("This is one number, and has no rows."))
    return array[place_among(row, len(array))]


def shown_token(facts: Facts, token: int) -> str:
    if not facts.run.material.has_tokens:
        raise Unmeasurable
    return visible(facts.run.material.vocabulary[int(token)])
