"""Reads arithmetic as it is displayed, with nothing but a calculator's knowledge."""

import html
import math
import re

NUMBER = re.compile(r"\d+\.?\d*(?:e-?\d+)?")
FUNCTIONS = {
    "sigmoid": lambda a: 1 / (1 + math.exp(-a)),
    "relu": lambda a: max(a, 0),
    **{name: getattr(math, name) for name in ("tanh", "sqrt", "exp", "log")},
}


def as_python(rich_text):
    text = re.sub(r"<sub>.*?</sub>|[\d,]+&nbsp;more:&nbsp;", "", rich_text)
    text = html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"<sup>(.*?)</sup>", r"**(\1)", text)))
    for sign, python in (
        ("−", "-"),
        ("×", "*"),
        ("σ", "sigmoid"),
        ("√", "sqrt"),
        (", else", " else"),
    ):
        text = text.replace(sign, python)
    return text


def calculate(rich_text):
    """The result, and how far off the rounding of the displayed digits can put it."""
    python = as_python(rich_text)
    result, slack = eval(python, dict(FUNCTIONS)), 0.0
    for found in NUMBER.finditer(python):
        digits = found[0].split("e")[0]
        if "." in digits and len(digits.replace(".", "").lstrip("0")) >= 4:  # shorter numbers are exact
            half_place = 0.5 * 10 ** (math.floor(math.log10(float(found[0]))) - 3)
            moved = f"{python[: found.start()]}{float(found[0]) + half_place!r}{python[found.end() :]}"
            slack += abs(eval(moved, dict(FUNCTIONS)) - result)
    return result, 1.2 * slack + 1e-6 * abs(result)
