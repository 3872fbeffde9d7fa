"""The conditions that every verb computes under."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from lstmgui.errors import UserError
from lstmgui.i18n import tr


@contextmanager
def computing(arguments: Namespace) -> Iterator[None]:
    try:
        # Small products gain nothing from more threads, and lose a lot when the cores are busy.
        # Each verb reports an overflow in its own words.
        with threadpool_limits(getattr(arguments, "threads", 1)), np.errstate(all="ignore"):
            yield
    except MemoryError as error:
        raise UserError(tr("Memory ran out. Lower N, T, H or the vocabulary, or use less text.")) from error
