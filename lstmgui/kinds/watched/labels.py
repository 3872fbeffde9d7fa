"""The user's names for the timesteps."""

from collections.abc import Iterable
from typing import Any

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.watched.calls import Call


def as_rows(labels: Iterable[Any]) -> list[list[str]]:
    """One row of labels, or one for each row of the batch. A string is a row of characters."""
    if not isinstance(labels, Iterable):
        raise UserError(tr("Give labels as a list with one for each timestep, or such a list for each row."))
    entries = [_plain(entry) for entry in _plain(labels)]
    nested = bool(entries) and all(isinstance(entry, list | tuple) for entry in entries)
    rows = entries if nested else [entries]
    return [[str(_plain(label)) for label in row] for row in rows]


def _plain(value: Any) -> Any:
    """A tensor, an array or an index as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def fitted(rows: list[list[str]], call: Call) -> list[list[str]] | None:
    """For each row of the call, or None if they do not fit. A row's labels may go on into its padding."""
    if len(rows) == 1:
        rows = rows * call.N
    if len(rows) != call.N:
        return None
    lengths = call.lengths.tolist()
    is_padded = not call.read.all()  # the batch may then have been wider before it was packed
    for row, length in zip(rows, lengths, strict=True):
        if len(row) < length or (len(row) > length and not is_padded):
            return None
    return [row[:length] for row, length in zip(rows, lengths, strict=True)]


def misfit(call: Call) -> UserError:
    message = tr(
        "The labels do not fit a batch of {N} rows and {T} timesteps. "
        "Give watched.label() a list with one for each timestep, or such a list for each row.",
        N=call.N,
        T=call.T,
    )
    return UserError(message)
