"""What was read from a file. Each kind of data adds what it found there."""

from dataclasses import dataclass

from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source


@dataclass(frozen=True, eq=False, kw_only=True)
class Corpus:
    source: Source
    reading: Reading  # with nothing left "auto"
    notes: tuple[str, ...] = ()  # what the user should know of how it was read
    unknown_rate: float = 0.0  # the share of it that the model has no id for
