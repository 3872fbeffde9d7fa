"""When and where `lstmgui train` writes its model."""

from itertools import count
from pathlib import Path
from time import monotonic

from lstmgui.api.streams import note
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import save_model
from lstmgui.storage.stamp import changed_since, stamp_of
from lstmgui.training.run import Run

SAVE_SECONDS = 30
SAVE_SHARE = 0.02  # of the time, at most


class ModelWriter:
    """Replaces only the file that `stamp` was taken of, and then its own writes."""

    def __init__(self, path: Path, stamp: str | None, include_text: bool, bookmark: Bookmark) -> None:
        self.path = path
        self.stamp = stamp
        self._include_text = include_text
        self._bookmark = bookmark
        self._next_time = monotonic() + SAVE_SECONDS

    @property
    def due(self) -> bool:
        return monotonic() >= self._next_time

    def write(self, run: Run) -> None:
        if changed_since(self.path, self.stamp):
            taken = self.path
            self.path = _free_name(self.path)
            self.stamp = None
            note(
                tr(
                    "Another program has written {name} since training began. "
                    "It is kept, and this model goes to {other}.",
                    name=taken,
                    other=self.path,
                )
            )
        save_model(self.path, run, self._include_text, self._bookmark)
        self.stamp = stamp_of(self.path)

    def write_and_go_on(self, run: Run) -> None:
        """A failure must not end the training: the disk may have room again by the next write."""
        started = monotonic()
        try:
            self.write(run)
        except UserError as error:
            note(tr("{problem} Training goes on, and will try again.", problem=error))
        ended = monotonic()
        self._next_time = ended + max(SAVE_SECONDS, (ended - started) / SAVE_SHARE)


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in names if not name.exists())
