"""Generated texts with known answers: episodes of one length, one to a line."""

from collections.abc import Sequence

import numpy as np

from lstmgui.data.hashed_random import hashed_random
from lstmgui.data.tasks import Episodes, GeneratedTask, ascii_codes
from lstmgui.i18n import mark
from lstmgui.readers.reading import Reading

_EPISODES = 20_000
_MOST_TOKENS = 2_000_000


def _episode_count(length: int) -> int:
    return min(_EPISODES, _MOST_TOKENS // length)


def _recall(distance: int) -> Episodes:
    """C5170?C"""
    length = distance + 2
    draws = hashed_random(f"recall {distance}", 8, _episode_count(length), length)
    text = ascii_codes("01234567")[draws]
    text[:, 0] = text[:, -1] = ascii_codes("ABCDEFGH")[draws[:, 0]]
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
    rows = np.arange(count)
    depth = np.zeros(count, int)
    closed = np.zeros(count, int)
    opens = np.ones(count, bool)
    for step in range(2 * pairs):
        opens = ((opens ^ turns[step]) | (depth == 0)) & (depth < deepest) & (step - closed < pairs)
        stack[rows, depth] = kinds[step]  # just above the top, so harmless in rows that close
        depth += np.where(opens, 1, -1)
        closed += ~opens
        text[rows, step + closed] = ascii_codes(")]}>([{<")[stack[rows, depth - opens] + 4 * opens]
    return text, np.isin(text, ascii_codes(")]}>"))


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
    text = ascii_codes(".ab.")[sum((place >= start + k * n).view(np.uint8) for k in range(3))]
    return text, (place == start + 2 * n) | (place == start + n + 1 + draws[2] % (n - 1))


def _latest_letter(length: int) -> Episodes:
    """.A...?A..B.A....?A

    A letter comes early in every line, so that each ? has an answer.
    """
    count = _episode_count(length)
    draws = hashed_random(f"latest {length}", 16, count, length)
    text = ascii_codes("AB??" + "." * 12)[draws]
    text[:, 0] = ord(".")
    text[:, 1] = ascii_codes("AB")[draws[:, 1] % 2]
    text[0, :4] = ascii_codes(".AB?")  # tokens are numbered as they first appear
    text[:, -2] = ord("?")
    text[:, -3][text[:, -3] == ord("?")] = ord(".")
    text[:, -1] = ord(".")
    answers = np.zeros(text.shape, bool)
    latest = text[:, 1]
    for place in range(2, length):
        answers[:, place] = text[:, place - 1] == ord("?")
        text[:, place] = np.where(answers[:, place], latest, text[:, place])
        latest = np.where(np.isin(text[:, place], ascii_codes("AB")), text[:, place], latest)
    return text, answers


def _latest_letter_at_each_question(typed: Sequence[str]) -> dict[int, str]:
    answers = {}
    latest = ""
    for place, token in enumerate(typed):
        if token in ("A", "B"):
            latest = token
        elif token == "?" and latest:
            answers[place] = latest
    return answers


def text_tasks(reading: Reading) -> dict[str, GeneratedTask]:
    return {
        "recall": GeneratedTask(
            mark("Recall"),
            mark(
                "Each line starts with one of 8 letters. After some digits and a ?, the model must repeat it."
            ),
            mark("Distance"),
            20,
            range(1, 201),
            _recall,
            reading,
        ),
        "brackets": GeneratedTask(
            mark("Nested brackets"),
            mark("Brackets of 4 kinds nest. After each dot, the model must close the innermost open one."),
            mark("Deepest nesting"),
            4,
            range(1, 21),
            _brackets,
            reading,
        ),
        "counting": GeneratedTask(
            mark("Counting (aⁿbⁿ)"),
            mark("Some a's are followed by as many b's. The model must know when to go on and when to stop."),
            mark("Largest n"),
            10,
            range(2, 101),
            _counting,
            reading,
        ),
        "latest": GeneratedTask(
            mark("The latest letter"),
            mark("A and B come now and then among dots. After each ?, the model must repeat the latest."),
            mark("Length of a line"),
            24,
            range(8, 201),
            _latest_letter,
            reading,
            _latest_letter_at_each_question,
        ),
    }
