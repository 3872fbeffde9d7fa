"""What kind of file lies at a path, going by its contents and never by its name."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

from lstmgui.errors import UserError
from lstmgui.storage import tensor_file

FileType = Literal["model", "export", "trace", "other"]
IN_EVERY_TRACE = {"xs.npy", "ts.npy"}


def type_of_file(path: Path) -> FileType | None:
    """None where there is nothing to lose: no file, or an empty one."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return None
    with suppress(UserError, tensor_file.Damaged), tensor_file.opened(path) as file:
        description = tensor_file.read_description(file, path.name)
        if "format" in description:
            return "model"
        return "export" if "module" in description else "other"
    with (
        suppress(UserError, zipfile.BadZipFile, ValueError, NotImplementedError),
        tensor_file.opened(path) as file,
    ):
        names = set(zipfile.ZipFile(file).namelist())
        if names >= IN_EVERY_TRACE and any(name.startswith("grad.") for name in names):
            return "trace"
    return "other"
