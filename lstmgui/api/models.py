"""The model that a verb works on: in a file for a command, and in memory for Python."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from lstmgui.progress import unwatched
from lstmgui.storage.model_file import Contents, Saved, read_contents, with_texts_near
from lstmgui.training.run import Run


class ModelOnDisk:
    """Read only when it is needed. Its texts may be long, so they are read only for a verb that uses them."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def _contents(self) -> Contents:
        return read_contents(self.path)

    @property
    def run(self) -> Run:
        return self._contents.run

    def with_texts(self, nearby: Sequence[Path] = ()) -> Saved:
        return with_texts_near(self._contents, self.path.parent, nearby, unwatched)


class ModelInMemory:
    """It already has those of its texts that could be found. `path` is its file, if it has one."""

    def __init__(self, saved: Saved, path: Path | None) -> None:
        self._saved = saved
        self.run = saved.run
        self.path = path

    def with_texts(self, nearby: Sequence[Path] = ()) -> Saved:
        return self._saved


AnyModel = ModelOnDisk | ModelInMemory
