"""Each window keeps its unsaved run in its own folder. A folder that outlives its process is an orphan."""

import secrets
import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import psutil

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.locations import user_folder
from lstmgui.progress import Report, unwatched
from lstmgui.storage import model_file
from lstmgui.storage.atomic import write_atomically
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.finding import named_texts, source_if_named
from lstmgui.storage.model_file import Saved
from lstmgui.storage.tensor_file import Damaged
from lstmgui.text.source import Source
from lstmgui.training.material import TextName
from lstmgui.training.run import Run

MODEL_NAME = "run.lstm"
CLOCK_SLACK_SECONDS = 2  # a process's start time is worked out from the clock, which gets corrected


class Autosave:
    def __init__(self) -> None:
        owner = psutil.Process()
        self._folder = (
            user_folder("autosave") / f"{owner.pid}-{owner.create_time():.0f}-{secrets.token_hex(4)}"
        )
        self._lock = threading.Lock()

    def write(self, run: Run, bookmark: Bookmark, origin: Path | None) -> None:
        """`origin` is the model file that the run belongs to. Each text is written once, under its hash."""
        sources = {key: corpus.source for key, (_, corpus) in named_texts(run.material).items() if corpus}
        # Inside the model file, so that a crash cannot pair one run with another's origin.
        paths = {"model": origin} | {key: source.path for key, source in sources.items()}
        homes = {key: str(Path(path).absolute()) for key, path in paths.items() if path}
        texts = {self._folder / f"{source.sha256}.txt": source.data for source in sources.values()}
        with self._lock:
            try:
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise UserError(
                    tr("Autosave is not working: {cause}. Save your work yourself.", cause=error.strerror)
                ) from error
            for path, data in texts.items():
                if not path.exists():
                    write_atomically(path, data)
            model_file.write_model(self._folder / MODEL_NAME, run, {}, bookmark, homes=homes)
            for stale in set(self._folder.glob("*.txt")) - set(texts):
                with suppress(OSError):
                    stale.unlink()

    def clear(self) -> None:
        with self._lock:
            _remove(self._folder)


@dataclass(frozen=True)
class Orphan:
    folder: Path
    origin: Path | None
    text_name: str
    iteration: int
    modified: datetime

    def load(self, report: Report = unwatched) -> Saved:
        """`includes_text` says that a text has no other home, so the next save should include it."""
        contents = model_file.read_contents(self.folder / MODEL_NAME)

        def find(key: str, text: TextName) -> Source | None:
            try:
                data = (self.folder / f"{text.sha256}.txt").read_bytes()
                source = model_file.source_of(text, data, contents.description[key])
            except (OSError, Damaged):
                return None
            if home := contents.description["homes"].get(key):
                return source_if_named(Path(home), text, len(data)) or source
            return source

        saved = contents.with_texts(find, report)
        sources = [corpus.source for _, corpus in named_texts(saved.run.material).values() if corpus]
        return replace(
            saved, includes_text=any(s.origin in ("typed", "file") and not s.path for s in sources)
        )

    def discard(self) -> None:
        _remove(self.folder)


def orphans() -> list[Orphan]:
    """The autosaves of windows that died, newest first."""
    found = []
    for folder in user_folder("autosave").glob("*-*-*"):
        # One that cannot be read is left alone: a newer version of the app may have written it.
        with suppress(UserError, OSError, LookupError, TypeError, ValueError, OverflowError):
            if _owner_lives(folder):
                continue
            if (folder / MODEL_NAME).exists():
                found.append(_orphan(folder))
            else:
                _remove(folder)
    return sorted(found, key=lambda orphan: orphan.modified, reverse=True)


def _orphan(folder: Path) -> Orphan:
    description = model_file.read_description(folder / MODEL_NAME)
    homes = description["homes"]
    origin = Path(homes["model"]) if "model" in homes else None
    modified = datetime.fromtimestamp((folder / MODEL_NAME).stat().st_mtime)
    return Orphan(folder, origin, str(description["text"]["name"]), int(description["iteration"]), modified)


def _owner_lives(folder: Path) -> bool:
    pid, started = map(int, folder.name.split("-")[:2])
    try:
        owner = psutil.Process(pid)
        same = abs(owner.create_time() - started) <= CLOCK_SLACK_SECONDS  # process ids get used again
        return same and owner.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _remove(folder: Path) -> None:
    with suppress(OSError):
        (folder / MODEL_NAME).unlink()  # first, so that a run is never offered without its text
    shutil.rmtree(folder, ignore_errors=True)
