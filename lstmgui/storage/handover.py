"""Model files that only carry a run from Python to the window, which opens each as a run with no file."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.locations import user_folder
from lstmgui.storage.model_file import SUFFIX

_ENDING = f".handover{SUFFIX}"


def _folder() -> Path:
    return Path(os.path.realpath(user_folder("handover")))


def new_path() -> Path:
    folder = _folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = tr(
            "The folder {folder} cannot be made: {cause}. Set LSTMGUI_HOME to another.",
            folder=folder,
            cause=error.strerror,
        )
        raise UserError(message) from error
    return folder / f"{secrets.token_hex(4)}{_ENDING}"


def is_handed_over(path: Path) -> bool:
    return path.name.endswith(_ENDING) and path.parent == _folder()


def discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
