"""What a kind of data answers when it is asked to describe, score or predict."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Result:
    values: dict[str, Any]  # a command's JSON
    notes: list[str] = field(default_factory=list)
    for_people: dict[str, Any] | str | None = None  # printed in place of the values, unless JSON is wanted
    write_csv: Callable[[Path], None] | None = None
