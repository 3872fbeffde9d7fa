"""The texts in one field of JSON records, or in one column of a table."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.readers.decoding import normalise
from lstmgui.readers.mending import mended
from lstmgui.readers.scripts import UNSPACED
from lstmgui.readers.source import Source

Columns = Mapping[str, Sequence[str]]

_USUAL_NAMES = ("text", "content", "body", "本文", "テキスト")
_NONE = mark("{name} has no column of text. Read it as it is (the option is --raw).")
_OTHERS = mark("{name} has no text in a column {column}. Choose one of: {choices}.")
_SEVERAL = mark(
    "{name} has several columns of text. Read it as it is (--raw), or choose one (--column): {choices}."
)
_SAMPLE = 1000  # cells
_MOST = 0.75  # of all the letters
_SENTENCE_WORDS = 5
_BETWEEN = re.compile(r"(?:[\s,]|(?:#|//|```).*)*+")  # records: commas, comments and Markdown's fences


class NoText(UserError):
    """The file does not say which part of it is the text. `choices` are the columns that might be."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


def is_json_lines(start: str) -> bool:
    first = start.lstrip().partition("\n")[0]
    try:
        return first.startswith("{") and bool(json.loads(first))
    except (ValueError, RecursionError):
        return False


def json_columns(text: str, source: Source, mends: bool) -> Columns:
    """The strings of JSON lines or of one JSON document, by their keys. Those inside are like user.name."""
    columns = defaultdict[str, list[str]](list)

    # JSON's escapes hide garbled text from the decoder.
    right = mended if mends else str

    def gather(value: object, key: str) -> None:
        if isinstance(value, str):
            columns[key or "text"].append(right(value))
        elif isinstance(value, list):
            for each in value:
                gather(each, key)
        elif isinstance(value, dict):
            for inner, each in value.items():
                gather(each, f"{key}.{inner}" if key else inner)

    decoder = json.JSONDecoder(strict=False, parse_int=float)
    end = 0
    while (start := _BETWEEN.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            record, end = decoder.raw_decode(text, start)
            gather(record, "")
        except (ValueError, RecursionError) as error:
            # A line that was cut short is noticed only on the next one.
            place = start if start or is_json_lines(text) else getattr(error, "pos", 0)
            message = tr(
                "Line {line} of {name} is not valid JSON. Mend it, or read the file as it is (--raw).",
                line=f"{text.count(chr(10), 0, place) + 1:,}",
                name=source.name,
            )
            raise NoText(message) from None
    return {_whole(right(key)): cells for key, cells in columns.items()}


def text_columns(columns: Columns) -> list[str]:
    """Those that hold words, the wordiest first."""
    letters = {heading: _letters(cells) for heading, cells in columns.items()}
    return sorted(filter(letters.__getitem__, letters), key=lambda heading: -letters[heading])


def is_prose(cells: Sequence[str]) -> bool:
    """Sentences, rather than the labels and names that stand beside numbers."""
    sample = [cell for cell in cells[:: len(cells) // _SAMPLE + 1] if cell]
    words = sum(len(cell.split()) + len(re.findall(f"[{UNSPACED}]", cell)) / 3 for cell in sample)
    return _letters(sample) > 0 and words >= _SENTENCE_WORDS * len(sample)


def chosen_column(columns: Columns, asked: str, name: str) -> str:
    """The one asked for; or else the one that is called so, or that holds most of the words."""
    choices = text_columns(columns)
    if asked in columns and asked:
        return asked
    for wanted in (normalise(asked).strip().casefold(),) if asked else _USUAL_NAMES:
        for matches in (
            [each for each in choices if each.casefold() == wanted],
            [each for each in choices if each.casefold().endswith(f".{wanted}")],
        ):
            if len(matches) == 1:
                return matches[0]
    letters = [_letters(columns[each]) for each in choices]
    if choices and not asked and letters[0] >= _MOST * sum(letters):
        return choices[0]
    listed = ", ".join(each[:30] for each in choices[:20])
    if not choices:
        message = _NONE
    elif asked:
        message = _OTHERS
    else:
        message = _SEVERAL
    raise NoText(tr(message, name=name, column=asked, choices=listed), choices)


def lines_of(cells: Sequence[str], one_line_each: bool) -> Iterator[str]:
    for cell in cells:
        if text := normalise(_whole(cell)).replace("\0", "").strip():
            yield (re.sub(r"\s*\n\s*", " ", text) if one_line_each else text) + "\n"


def _letters(cells: Sequence[str]) -> float:
    """About how many it has. Dates, links and the like count for nothing."""
    sample = cells[:: len(cells) // _SAMPLE + 1]
    counts = (sum(map(str.isalpha, cell)) for cell in sample if not cell.startswith(("http://", "https://")))
    letters = sum(counts)
    return letters * len(cells) / len(sample) if letters > sum(map(len, sample)) / 4 else 0


def _whole(text: str) -> str:
    """JSON can spell half a character."""
    return text.encode("utf-8", "ignore").decode()
