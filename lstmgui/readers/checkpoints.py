"""Recognising what torch.save wrote, to say what to do instead. It is never loaded: that can run code."""

import zipfile
from contextlib import suppress
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import tr

_OLD_FORMAT = b"\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19"  # the pickled number that it began with before PyTorch 1.6


def refuse_checkpoint(path: Path) -> None:
    if _is_checkpoint(path):
        message = tr(
            "{name} is a PyTorch file, which does not say what the model read. Load it in Python, "
            "and record a pass of its LSTM, GRU or RNN with lstmgui.watch.",
            name=path.name,
        )
        raise UserError(message)


def _is_checkpoint(path: Path) -> bool:
    """By its contents, since a text in Portuguese may end in .pt too."""
    with suppress(OSError, ValueError, zipfile.BadZipFile, NotImplementedError):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(32)
            if not start.startswith(b"PK"):
                return start.startswith(b"\x80") and _OLD_FORMAT in start
            names = {name.partition("/")[2] for name in zipfile.ZipFile(file).namelist()}
        return {"data.pkl", "version"} <= names or {"data.pkl", ".data/version"} <= names
    return False
