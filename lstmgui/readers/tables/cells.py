"""What a cell holds, judged by its spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

import numpy as np

Kind = Literal["missing", "number", "date", "text"]
Row = tuple[int, list[str]]  # the number of its first line, and its cells
Cells = np.ndarray  # of NumPy's strings, which take a quarter of the memory of Python's

COMMENT = r"[#%](?!\S*[/!?]|\d)"  # but not #N/A or #1
_MISSING = (
    r"[-–—−.:?*/×…_]*|[+-]?(?:nan|inf|infinity|∞)|n[./]?[ad]\.?|nul+|none|nil|missing|<na>|\\n|欠測|欠損"
    r"|#[\w/ ]+[!?]?|#+"  # a spreadsheet's errors
)

_NUMBER = r"[-+−–(▲△]? ?(?:\d+(?:[.,'’ ]\d+)*\.?|[.,]\d+)(?:e[-+]?\d+)? ?[-)]?"
# Marks beside a number that leave its value as it is. Not "k" or "M".
UNITS = (
    r"(?:us|r|c|a|hk|nz)?\$|[€£¥₩₹₽₺¢%円元人件個]|°[cf]?|usd|eur|gbp|jpy|chf|cny|cad|aud|inr|kr\.?|zł"
    r"|kwh|hpa|km/h|m/s|mm|cm|km|kg"
)
FOOTNOTE = r"(?<=\d)(?: ?[*#†‡\]]+| [bepr])$"  # such as for an estimate

MONTHS = (
    *("jan|ene|gen", "f[eé][bv]", "m[aä]r|mrz", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ckut]t", "nov", "d[eé][cz]|dic"),
)
ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "r": 2018, "h": 1988, "s": 1925}
# What stands beside a date and does not change it: its weekday, or a mark for a provisional figure.
ASIDES = (
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?|\([月火水木金土日]\)|[月火水木金土日]曜日?"
    r"| ?(?:\((?:[per]|(?:速報|暫定|確報|改定)値?)\)|\*+|\[[\w/]+\])$"
)
CLOCK = (
    r"(?P<before>午[前後])? ?"
    r"(?P<hour>\d{1,2})[:時](?:(?P<minute>\d{1,2})[:分]?(?P<second>\d{1,2}(?:[.,]\d+)?)?秒?)?"
    r" ?(?:(?P<half>[ap])(?:\. ?m\.?|m\.?|\b)|(?P<after>午[前後]))?"
    r" ?(?:(?P<summer>[a-z]{1,2}dt|[cew]est|bst)|z|[a-z]{1,3}t|utc)?"
    r" ?(?:(?P<sign>[+-])(?P<hours_ahead>\d\d?):?(?P<minutes_ahead>\d\d)?)?$"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-zéû]{{0,7}}\.?"
_DATES = (
    r"\d{1,4}(?:-\d{1,2}-|/\d{1,2}/|\. ?\d{1,2}\. ?)\d{1,2}\.?",
    r"\d{1,2}[-/.] ?\d{1,2}[-/.] ?\d{4}",
    r"\d{4}[-/m]\d{1,2}|\d{1,2}[-/]\d{4}",
    r"\d{4}[- ]?q[1-4]|q[1-4][-/ ]?\d{4}|\d{4}-?w\d\d",
    rf"(?:{'|'.join(ERAS)})?(?:\d{{1,4}}|元)[年년]度? ?(?:\d{{1,2}}[月월] ?(?:\d{{1,2}}[日일])?)?",
    r"[rhs]\d{1,2}[./]\d{1,2}[./]\d{1,2}",
    rf"(?:{_DAY}(?:[-/ ]| de )?{_MONTH}(?:[-/ ,]*| de )|{_MONTH}[-/ ]?{_DAY}[-/ ,]+)\d{{2,4}}",
    rf"{_MONTH}(?:[-/ ,]*\d{{4}}|(?:[-/]| ?')\d\d)",  # but "Jan 24" is a day
    rf"\d{{4}}[-/ ]?{_MONTH}(?:[-/ ]\d{{1,2}})?",
)
_MOMENT = rf"(?:(?:{'|'.join(_DATES)})[t, ]*)?(?:{CLOCK})?"  # a date, a time of day, or both
_TIME_WORDS = (
    r"\b(?:date|time|datetime|timestamp|day|week|month|year|period|datum|zeit|jahr|fecha|ds|step|yyyymm\w*)\b"
    r"|^(?:年|年度|年月|年月日|年月日時|日付|日時|時刻|西暦)$"
)


def plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lower()


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    if len(cell) > 60:
        return "text"
    cell = plain(cell)
    if re.fullmatch(_MISSING, cell):
        return "missing"
    without_asides = re.sub(ASIDES, "", cell).strip(" ,")
    if re.fullmatch(_MOMENT, without_asides or cell):
        return "date"
    bare = re.sub(f"{UNITS}|{FOOTNOTE}", "", cell).strip()
    return "number" if re.fullmatch(_NUMBER, bare) else "text"


def kind_of_most(cells: Iterable[str]) -> Kind:
    kinds = Counter(kind for kind in map(kind_of, cells) if kind != "missing")
    return kinds.most_common(1)[0][0] if kinds else "missing"


def is_time(cell: str) -> bool:
    """A date, or a year."""
    return kind_of(cell) == "date" or re.fullmatch(r"(1[5-9]|2[01])\d\d( \[\w+\])?", cell) is not None


def names_time(heading: str) -> bool:
    return re.search(_TIME_WORDS, plain(heading).replace("_", " ")) is not None


def spread_sample(cells: Cells, count: int = 50) -> list[str]:
    filled = np.flatnonzero(cells != "")
    return cells[filled[:: max(1, len(filled) // count)]].tolist()
