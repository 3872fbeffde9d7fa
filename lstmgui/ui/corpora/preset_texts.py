"""Getting the text that one of the book's presets needs: from the cache, the network or the user's copy."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.readers.catalogue import CATALOGUE, Download, cached_path, fetch, is_cached
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import open_source
from lstmgui.storage.atomic import write_atomically
from lstmgui.training.memory import format_bytes
from lstmgui.training.presets import Preset
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs

Ready = Callable[[Callable[[Report], Material]], object]
HELD_OUT = {"ptb-train": "ptb-valid"}


class PresetTexts(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._window = context.window
        self._worker = Worker(context.work, self)

    def obtain(self, preset: Preset, ready: Ready) -> None:
        """`ready` gets the job that reads the texts. Nothing is downloaded before the user agrees."""
        entries = _entries(preset)
        go_on = partial(ready, partial(_read, preset.reading, entries))
        if is_cached(entries[0]):
            go_on()
            return
        text = tr(
            "This preset needs a text that is not on this computer yet: {title} ({size}).",
            title=tr(entries[0].title),
            size=format_bytes(sum(entry.size for entry in entries)),
        )
        self._ask(f"{text}\n\n{tr(entries[0].terms)}", entries, go_on)

    def _ask(self, text: str, entries: list[Download], go_on: dialogs.Answer) -> None:
        def start(job: Callable[[Report], object], label: str) -> None:
            def failed(error: UserError) -> None:
                self._ask(str(error), entries, go_on)

            self._worker.start(job, lambda _: go_on(), label, failed)

        def choose() -> None:
            def chosen(path: Path) -> None:
                start(lambda report: _adopt_all(path, entries), tr("Opening {name}", name=path.name))

            dialogs.choose_file(self._window, tr("Find {name}", name=name), dialogs.text_filters(), chosen)

        name = entries[0].file_name
        fetching = partial(start, partial(_fetch_all, entries), tr("Downloading {name}", name=name))
        dialogs.ask(self._window, text, {tr("Download"): fetching, tr("Use my own copy…"): choose})


def _entries(preset: Preset) -> list[Download]:
    """The text, and the held-out text where the preset reads the whole of it."""
    assert preset.download
    whole = "max_tokens" not in preset.options
    keys = [preset.download, HELD_OUT.get(preset.download) if whole else None]
    return [CATALOGUE[key] for key in keys if key]


def _fetch_all(entries: list[Download], report: Report) -> None:
    for entry in entries:
        fetch(entry, report)


def _adopt_all(path: Path, entries: list[Download]) -> None:
    _adopt(path, entries[0])
    for entry in entries[1:]:
        with suppress(UserError):  # the preset trains without held-out text too
            _adopt(path.parent / entry.file_name, entry)


def _adopt(path: Path, entry: Download) -> None:
    """Put the user's copy where a download would be, so that the next time is one click."""
    data = open_source(path).data.replace(b"\r\n", b"\n")
    if hashlib.sha256(data).hexdigest() != entry.sha256:
        raise UserError(
            tr(
                "{found} is not the book's {name}: the contents differ. Choose that file, or download it.",
                found=path.name,
                name=entry.file_name,
            )
        )
    with suppress(OSError):  # the writing names the cause
        cached_path(entry).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(cached_path(entry), data)


def _read(reading: Reading, entries: list[Download], report: Report) -> Material:
    material = Material.read(open_source(cached_path(entries[0])), reading, report=report)
    for entry in filter(is_cached, entries[1:]):
        return material.holding_out(open_source(cached_path(entry)))
    return material
