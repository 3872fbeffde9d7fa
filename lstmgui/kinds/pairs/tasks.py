"""Generated sums and dates, in the book's layout. Saved models find them by hash: keep their bytes."""

from datetime import date, timedelta

import numpy as np

from lstmgui.data.hashed_random import hashed_random
from lstmgui.data.tasks import Episodes, GeneratedTask, ascii_codes
from lstmgui.i18n import mark
from lstmgui.kinds.pairs.reading import PairReading

_DATES = 20_000
_SUMS = 50_000
# Not the system's names, which depend on its language.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_DATE_FORMS = (
    "{month} {d}, {y}",
    "{m}/{d}/{yy:02}",
    "{day}, {month} {d}, {y}",
    "{d} {month:.3} {y}",
    "{d:02}.{m:02}.{y}",
)


def _in_columns(pairs: list[tuple[str, str]]) -> Episodes:
    """Both filled out with spaces, and _ between them."""
    S, T = (max(map(len, side)) for side in zip(*pairs, strict=True))
    text = ascii_codes("".join(f"{question:{S}}_{answer:{T}}" for question, answer in pairs)).reshape(
        len(pairs), -1
    )
    return text, np.broadcast_to(np.arange(S + 1 + T) > S, text.shape)


def _sums(digits: int) -> Episodes:
    """57+5   _62    No two lines add the same numbers, in either order."""
    figures = hashed_random(f"sums {digits}", 10, 3 * _SUMS, 2, digits).astype(np.int64)
    lengths = 1 + hashed_random(f"lengths {digits}", digits, 3 * _SUMS, 2).astype(np.int64)
    numbers = figures @ 10 ** np.arange(digits) % 10**lengths
    keys = numbers.min(axis=1) * 10**digits + numbers.max(axis=1)
    firsts = np.sort(np.unique(keys, return_index=True)[1])[:_SUMS]
    return _in_columns([(f"{a}+{b}", str(a + b)) for a, b in numbers[firsts].tolist()])


def _dates(forms: int) -> Episodes:
    """MAY 3, 1987  _1987-05-03    Within fifty years, so that two digits tell the year."""
    months = _MONTHS.split()
    days = _DAYS.split()
    pairs = []
    for offset, form, case in hashed_random(f"dates {forms}", 2**16 - 1, _DATES, 3).tolist():
        day = date(1975, 1, 1) + timedelta(offset % 18_262)
        numbers = {"d": day.day, "m": day.month, "y": day.year, "yy": day.year % 100}
        written = _DATE_FORMS[form % forms].format(
            month=months[day.month - 1], day=days[day.weekday()], **numbers
        )
        pairs.append(((written, written.lower(), written.upper())[case % 3], day.isoformat()))
    return _in_columns(pairs)


PAIR_TASKS = {
    "sums": GeneratedTask(
        mark("Sums (question and answer)"),
        mark("An encoder reads a sum of two numbers, and a decoder writes the result: the book's chapter 7."),
        mark("Most digits"),
        3,
        range(1, 9),
        _sums,
        PairReading(),
    ),
    "dates": GeneratedTask(
        mark("Dates (question and answer)"),
        mark("An encoder reads a date, and a decoder with attention rewrites it: the book's chapter 8."),
        mark("Ways of writing"),
        len(_DATE_FORMS),
        range(1, len(_DATE_FORMS) + 1),
        _dates,
        PairReading(),
    ),
}
