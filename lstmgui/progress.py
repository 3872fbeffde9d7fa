"""How long work reports its progress and learns that it is no longer wanted."""

from collections.abc import Callable

# Called now and then with the share that is done, 0 to 1. It raises Cancelled to stop the work.
Report = Callable[[float], None]


class Cancelled(Exception):
    pass


def unwatched(share: float) -> None:
    """The report for work that nobody watches."""
