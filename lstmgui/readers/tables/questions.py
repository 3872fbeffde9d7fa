"""What a table leaves open."""

from collections.abc import Iterable
from itertools import islice

from lstmgui.errors import UserError
from lstmgui.i18n import tr

_MOST_NAMED = 20
ALL_ROWS = "all"  # as a filter: the rows are one series, though their dates repeat
NONE = "none"  # as the time's column or a missing value: there is none


class Question(UserError):
    """Answer it by setting the reading's `field` to one of the `choices`, and read again.

    The window shows `question` above the choices. The message is for the command line.
    An option that can be repeated has a value on each line, so a choice is added to what is `given`.
    """

    def __init__(self, question: str, field: str, choices: dict[str, str], given: str = "") -> None:
        remedy = tr("Choose with --{option}: {choices}", option=field, choices=listed(choices))
        super().__init__(f"{question}\n{remedy}")
        self.question, self.field = question, field
        # Each value, and how to show it.
        self.choices = {f"{given}\n{value}".lstrip("\n"): shown for value, shown in choices.items()}


def listed(names: Iterable[object]) -> str:
    first = [excerpt(str(name)) for name in islice(names, _MOST_NAMED + 1)]
    return ", ".join(first if len(first) <= _MOST_NAMED else [*first[:-1], "…"])


def excerpt(cell: str, most: int = 60) -> str:
    cell = " ".join(cell.split())
    return cell if len(cell) <= most else cell[: most - 1] + "…"
