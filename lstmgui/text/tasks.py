"""Generated texts with known answers: episodes of one length, one to a line. And generated series."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.text import generated_series
from lstmgui.text.hashed_random import hashed_random
from lstmgui.text.reading import Reading
from lstmgui.text.source import Source

# ASCII codes and which of them are answers, a row for each episode, without the line end.
Episodes = tuple[NDArray[np.uint8], NDArray[np.bool_]]

_EPISODES = 20_000
_MOST_TOKENS = 2_000_000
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


@dataclass(frozen=True)
class TaskKind:
    title: str
    description: str
    size_label: str
    default_size: int
    sizes: range
    generate: Callable[[int], Episodes | bytes]
    pairs: bool = False  # each line is a question and its answer, as in the book's files
    series: bool = False  # it generates a table

    @property
    def reading(self) -> Reading:
        return Reading(pairs="auto" if self.pairs else "", series=self.series)


def _codes(characters: str) -> NDArray[np.uint8]:
    return np.frombuffer(characters.encode("ascii"), np.uint8)


def _episode_count(length: int) -> int:
    return min(_EPISODES, _MOST_TOKENS // length)


def _recall(distance: int) -> Episodes:
    """C5170?C"""
    length = distance + 2
    draws = hashed_random(f"recall {distance}", 8, _episode_count(length), length)
    text = _codes("01234567")[draws]
    text[:, 0] = text[:, -1] = _codes("ABCDEFGH")[draws[:, 0]]
    text[:, distance] = ord("?")
    return text, np.broadcast_to(np.arange(length) == length - 1, text.shape)


def _brackets(deepest: int) -> Episodes:
    """([.]{.}.)  A dot announces each closing bracket, which could not be foreseen otherwise."""
    pairs = 2 * deepest
    count = _episode_count(3 * pairs)
    kinds = hashed_random(f"brackets {deepest}", 4, 2 * pairs, count)
    # Turning seldom gives long runs, so that most brackets close far from where they opened.
    turns = hashed_random(f"turns {deepest}", 2 * deepest + 2, 2 * pairs, count) == 0
    text = np.full((count, 3 * pairs), ord("."), np.uint8)
    stack = np.zeros((count, deepest + 1), np.uint16)
    rows, depth, closed = np.arange(count), np.zeros(count, int), np.zeros(count, int)
    opens = np.ones(count, bool)
    for step in range(2 * pairs):
        opens = ((opens ^ turns[step]) | (depth == 0)) & (depth < deepest) & (step - closed < pairs)
        stack[rows, depth] = kinds[step]  # just above the top, so harmless in rows that close
        depth += np.where(opens, 1, -1)
        closed += ~opens
        text[rows, step + closed] = _codes(")]}>([{<")[stack[rows, depth - opens] + 4 * opens]
    return text, np.isin(text, _codes(")]}>"))


def _counting(most: int) -> Episodes:
    """..aaabbb...

    Two tokens are scored, both after a b: the dot that ends the run, and one b of the run, drawn at random.
    Scoring every b would reward "always b", and scoring the dot alone would reward "always stop".
    """
    length = 2 * most + 1
    draws = hashed_random(f"counting {most}", 2**16 - 1, 3, _episode_count(length), 1).astype(int)
    n = 2 + draws[0] % (most - 1)
    start = draws[1] % (length - 2 * n)
    place = np.arange(length)
    text = _codes(".ab.")[sum((place >= start + k * n).view(np.uint8) for k in range(3))]
    return text, (place == start + 2 * n) | (place == start + n + 1 + draws[2] % (n - 1))


def _in_columns(pairs: list[tuple[str, str]]) -> Episodes:
    """Both filled out with spaces, and _ between them."""
    S, T = (max(map(len, side)) for side in zip(*pairs, strict=True))
    text = _codes("".join(f"{question:{S}}_{answer:{T}}" for question, answer in pairs)).reshape(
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
    months, days, pairs = _MONTHS.split(), _DAYS.split(), []
    for offset, form, case in hashed_random(f"dates {forms}", 2**16 - 1, _EPISODES, 3).tolist():
        day = date(1975, 1, 1) + timedelta(offset % 18_262)
        numbers = {"d": day.day, "m": day.month, "y": day.year, "yy": day.year % 100}
        written = _DATE_FORMS[form % forms].format(
            month=months[day.month - 1], day=days[day.weekday()], **numbers
        )
        pairs.append(((written, written.lower(), written.upper())[case % 3], day.isoformat()))
    return _in_columns(pairs)


TASKS = {
    "recall": TaskKind(
        mark("Recall"),
        mark("Each line starts with one of 8 letters. After some digits and a ?, the model must repeat it."),
        mark("Distance"),
        20,
        range(1, 201),
        _recall,
    ),
    "brackets": TaskKind(
        mark("Nested brackets"),
        mark("Brackets of 4 kinds nest. After each dot, the model must close the innermost open one."),
        mark("Deepest nesting"),
        4,
        range(1, 21),
        _brackets,
    ),
    "counting": TaskKind(
        mark("Counting (aⁿbⁿ)"),
        mark("Some a's are followed by as many b's. The model must know when to go on and when to stop."),
        mark("Largest n"),
        10,
        range(2, 101),
        _counting,
    ),
    "sums": TaskKind(
        mark("Sums (question and answer)"),
        mark("An encoder reads a sum of two numbers, and a decoder writes the result: the book's chapter 7."),
        mark("Most digits"),
        3,
        range(1, 9),
        _sums,
        pairs=True,
    ),
    "dates": TaskKind(
        mark("Dates (question and answer)"),
        mark("An encoder reads a date, and a decoder with attention rewrites it: the book's chapter 8."),
        mark("Ways of writing"),
        len(_DATE_FORMS),
        range(1, len(_DATE_FORMS) + 1),
        _dates,
        pairs=True,
    ),
    "waves": TaskKind(
        mark("Waves (series)"),
        mark("A slow wave and a quicker one are added up, with a little noise."),
        mark("Period"),
        24,
        range(6, 201),
        generated_series.waves,
        series=True,
    ),
    "seasons": TaskKind(
        mark("Seasons with a trend (series)"),
        mark("Monthly sales that peak every summer, and grow from year to year."),
        mark("Years"),
        20,
        range(3, 101),
        generated_series.seasons,
        series=True,
    ),
    "walk": TaskKind(
        mark("Random walk (series)"),
        mark("A price that moves by chance alone. No forecast can be expected to beat the last value."),
        mark("Days"),
        1000,
        range(50, 5001),
        generated_series.walk,
        series=True,
    ),
}


def _lines(text: NDArray[np.uint8]) -> bytes:
    return np.pad(text, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def task_source(kind: str, size: int) -> Source:
    if kind not in TASKS:
        raise UserError(
            tr("There is no task called {name}. Choose one of {names}.", name=kind, names=", ".join(TASKS))
        )
    task = TASKS[kind]
    if size not in task.sizes:
        raise UserError(
            tr("This task's size must be between {low} and {high}.", low=task.sizes[0], high=task.sizes[-1])
        )
    made = task.generate(size)
    return Source(f"{kind}-{size}", made if isinstance(made, bytes) else _lines(made[0]), "task")


def task_named(name: str) -> tuple[str, int] | None:
    """The kind and size in a name such as "recall-20". A kind alone has its usual size."""
    if name in TASKS:
        return name, TASKS[name].default_size
    kind, _, size = name.partition("-")
    return (kind, int(size)) if kind in TASKS and size in map(str, TASKS[kind].sizes) else None


def task_of(source: Source) -> TaskKind | None:
    named = task_named(source.name)
    return TASKS[named[0]] if named and source.origin == "task" else None


def task_answers(source: Source) -> tuple[NDArray[np.bool_], int] | None:
    """Which characters of a task are answers, and the length of an episode. None for any other text."""
    if not (named := task_named(source.name)):
        return None
    made = TASKS[named[0]].generate(named[1])
    if isinstance(made, bytes) or _lines(made[0]) != source.data:
        return None
    text, answers = made
    return np.pad(answers, ((0, 0), (0, 1))).ravel(), text.shape[1] + 1
