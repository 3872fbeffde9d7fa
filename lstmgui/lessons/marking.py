"""Judging a number that the learner has worked out and typed."""

import decimal
import math
import unicodedata
from typing import Literal

from lstmgui.lessons.findings import Findings
from lstmgui.lessons.lesson import Blank

Mark = Literal["right", "rough", "sign", "point", "high", "low", "unreadable"]
FEWEST_DIGITS = 2  # with fewer, a guess would often be right
CLOSE = 0.02  # as a share of the answer: what rounding on the way can cost


def mark_of(typed: str, findings: Findings) -> Mark:
    task = findings.step.task
    assert task and task.answer
    answer = findings.values[task.answer]
    assert isinstance(answer, int | float)
    return judge(typed, answer, rounding_shown(findings))


def rounding_shown(findings: Findings) -> float:
    """How far off a sum or a product can be that starts from the rounded numbers in the step's text."""
    errors = 0.0
    largest = 1.0
    for words in findings.step.opening:
        for blank in words.parts:
            if not isinstance(blank, Blank):
                continue
            value = findings.values[blank.formula]
            if isinstance(value, float) and math.isfinite(value):
                errors += abs(value - float(f"{value:.{blank.digits}g}"))
                largest = max(largest, abs(value))
    return errors * largest


def judge(typed: str, answer: float, slack: float) -> Mark:
    """An answer may be off by `slack`, and then be rounded to as many digits as were typed."""
    number = _read(typed)
    if number is None:
        return "unreadable"
    value = float(number)
    _, digits, last_place = number.as_tuple()
    exact = slack + 1e-9 * abs(answer)
    rounded = exact + float(f"0.5e{last_place}")
    allowed = rounded if len(digits) >= FEWEST_DIGITS else exact
    if abs(value - answer) <= allowed:
        return "right"
    if abs(value - answer) <= max(rounded, CLOSE * abs(answer)) and value != 0:
        return "rough"
    if math.isclose(-value, answer, rel_tol=CLOSE):
        return "sign"
    if any(math.isclose(value * shift, answer, rel_tol=CLOSE) for shift in (0.01, 0.1, 10, 100)):
        return "point"
    return "high" if value > answer else "low"


def _read(typed: str) -> decimal.Decimal | None:
    """Also as a Japanese keyboard or a decimal comma writes it."""
    plain = unicodedata.normalize("NFKC", typed).translate(str.maketrans("−ー,。", "--..", " "))
    try:
        number = decimal.Decimal(plain)
    except decimal.InvalidOperation:
        return None
    if number.is_finite() and math.isfinite(number):
        return number
    return None
