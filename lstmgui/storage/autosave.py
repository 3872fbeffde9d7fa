"""Each unsaved run is kept in a folder of its own, under a claim. An unclaimed folder is an orphan."""

import secrets
import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import msgspec

from lstmgui.data.material import TextName
from lstmgui.equations.definition import Definition
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.locations import user_folder
from lstmgui.progress import Report, unwatched
from lstmgui.readers.source import Source
from lstmgui.storage import model_file
from lstmgui.storage.atomic import DISK_FULL, write_atomically
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.cell_text import CellText
from lstmgui.storage.claim import FolderClaim
from lstmgui.storage.finding import entry_of, source_if_named, sources_of
from lstmgui.storage.model_file import Saved
from lstmgui.storage.tensor_file import Damaged
from lstmgui.training.run import Run

MODEL_NAME = "run.lstm"


@dataclass(frozen=True)
class AutosaveNotes:
    """What the window knew of a run beside the run itself."""

    title: str = ""
    stamp: str | None = None  # of its model file, as last read or written
    include_text: bool = False
    cell: Definition | None = None  # as it stood in the editor, if that was not saved
    typed_states: str = ""
    typed_weights: str = ""
    cell_toml: str = ""

    def with_cell(self, text: CellText) -> "AutosaveNotes":
        return replace(
            self,
            cell=text.definition,
            typed_states=text.typed_states,
            typed_weights=text.typed_weights,
            cell_toml=text.toml,
        )

    @property
    def cell_text(self) -> CellText | None:
        if self.cell is None:
            return None
        return CellText(self.cell, self.typed_states, self.typed_weights, self.cell_toml)


NO_NOTES = AutosaveNotes()


class Autosave:
    def __init__(self, folder: Path | None = None) -> None:
        self._use(folder or _new_folder())
        self._writing = threading.Lock()

    def _use(self, folder: Path) -> None:
        self._folder = folder
        self._claim = FolderClaim(folder)

    def claim(self) -> bool:
        """False if another window has the folder."""
        return self._claim.take()

    def write(
        self, run: Run, bookmark: Bookmark, origin: Path | None, notes: AutosaveNotes = NO_NOTES
    ) -> None:
        """`origin` is the model file that the run belongs to. Each text is written once, under its hash."""
        sources = sources_of(run.material)
        # Inside the model file, so that a crash cannot pair one run with another's origin.
        paths = {"model": origin} | {key: source.path for key, source in sources.items()}
        homes = {key: str(Path(path).absolute()) for key, path in paths.items() if path}
        with self._writing:
            if self._claim.is_with_another():
                self._use(_new_folder())
            texts = {self._folder / f"{source.sha256}.txt": source.data for source in sources.values()}
            try:
                self.claim()
                self._folder.mkdir(0o700, exist_ok=True)
                for path, data in texts.items():
                    if not path.exists():
                        write_atomically(path, data)
                model_file.write_model(
                    self._folder / MODEL_NAME,
                    run,
                    {},
                    bookmark,
                    homes=homes,
                    notes=msgspec.to_builtins(notes),
                )
            except (OSError, UserError) as error:
                cause = _cause_of(error)
                raise UserError(
                    tr("Autosave is not working: {cause}. Save your work yourself.", cause=cause)
                ) from error
            for stale in set(self._folder.glob("*.txt")) - set(texts):
                with suppress(OSError):
                    stale.unlink()

    def leave(self) -> None:
        """Give up the folder but keep its files, so that the next launch offers the run."""
        with self._writing:
            self._claim.release()

    def clear(self) -> None:
        with self._writing:
            if self._claim.is_with_another():
                return
            with suppress(OSError):
                (self._folder / MODEL_NAME).unlink()  # first, so that a run is never offered without its text
            shutil.rmtree(self._folder, ignore_errors=True)
            self._claim.remove()


def _new_folder() -> Path:
    return user_folder("autosave") / secrets.token_hex(8)


def _cause_of(error: Exception) -> str:
    """Without the name of the copy's file, which the user never chose."""
    system_error = error.__cause__ if isinstance(error, UserError) else error
    if not isinstance(system_error, OSError):
        return str(error).rstrip(".")
    if system_error.errno in DISK_FULL:
        return tr("the disk is full")
    return str(system_error.strerror)


@dataclass(frozen=True)
class Orphan:
    folder: Path
    origin: Path | None
    notes: AutosaveNotes
    text_name: str
    iteration: int
    modified: datetime

    def load(self, report: Report = unwatched) -> Saved:
        contents = model_file.read_contents(self.folder / MODEL_NAME)
        description = model_file.read_description(self.folder / MODEL_NAME)

        def find(key: str, text: TextName) -> Source | None:
            try:
                data = (self.folder / f"{text.sha256}.txt").read_bytes()
                source = model_file.source_of(text, data, entry_of(contents.description, key))
            except (OSError, Damaged):
                return None
            if home := description["homes"].get(key):
                return source_if_named(Path(home), text, len(data)) or source
            return source

        return replace(contents.with_texts(find, report), includes_text=self.notes.include_text)

    def adopt(self) -> Autosave | None:
        """Take over the folder, to go on writing it or to clear it. None if another window already has."""
        autosave = Autosave(self.folder)
        return autosave if autosave.claim() else None


def orphans() -> list[Orphan]:
    """The autosaves of windows that died, newest first."""
    found = []
    for folder in user_folder("autosave").glob("*/"):
        autosave = Autosave(folder)
        # One that cannot be read is left alone: a newer version of the app may have written it.
        with suppress(UserError, OSError, LookupError, TypeError, ValueError, OverflowError):
            if not autosave.claim():
                continue
            if (folder / MODEL_NAME).exists():
                found.append(_orphan(folder))
            else:
                autosave.clear()
        autosave.leave()
    return sorted(found, key=lambda orphan: orphan.modified, reverse=True)


def _orphan(folder: Path) -> Orphan:
    description = model_file.read_description(folder / MODEL_NAME)
    homes = description["homes"]
    notes = msgspec.convert(description.get("notes", {}), AutosaveNotes)
    origin = Path(homes["model"]) if "model" in homes else None
    modified = datetime.fromtimestamp((folder / MODEL_NAME).stat().st_mtime)
    text_name = str(description["text"]["name"])
    iteration = int(description["iteration"])
    return Orphan(folder, origin, notes, text_name, iteration, modified)
