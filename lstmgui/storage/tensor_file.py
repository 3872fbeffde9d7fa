"""The safetensors container: named arrays and one JSON description, with a cause for every refusal."""

import json
import os
import stat
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import safetensors.numpy

from lstmgui.errors import UserError
from lstmgui.free_memory import room_if_too_little
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.storage.atomic import replacing
from lstmgui.training.memory import format_bytes

KEY = "lstmgui"
MAX_HEADER_BYTES = 100_000_000  # safetensors' own limit
COPIES_WHILE_LOADING = 2  # the bytes, and the arrays made of them


class Damaged(Exception):
    """The file's parts do not agree. The message names the part, and is translated."""


def write(path: Path, tensors: Mapping[str, Array], description: Mapping[str, Any]) -> None:
    """Straight from the arrays. The library's writers copy them all, or hide why a write failed."""
    names = sorted(tensors, key=lambda name: (-tensors[name].itemsize, name))  # widest first, so aligned
    entries: dict[str, Any] = {"__metadata__": {KEY: json.dumps(description, allow_nan=False)}}
    end = 0
    for name in names:
        tensor = tensors[name]
        start, end = end, end + tensor.nbytes
        dtype = f"{tensor.dtype.kind.upper()}{8 * tensor.itemsize}"
        entries[name] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": (start, end)}
    header = json.dumps(entries, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 8)
    if len(header) > MAX_HEADER_BYTES:
        raise UserError(
            tr("The vocabulary's tokens are too long to save. Read the text by character instead.")
        )
    with replacing(path) as file:
        file.write(len(header).to_bytes(8, "little") + header)
        for name in names:
            file.write(np.ascontiguousarray(tensors[name]).reshape(-1).data)


def checksum(tensors: Mapping[str, Array], description: Mapping[str, Any]) -> int:
    rest = {key: value for key, value in description.items() if key != "checksum"}
    crc = zlib.crc32(json.dumps(rest, sort_keys=True).encode())
    for name in sorted(tensors):
        crc = zlib.crc32(np.ascontiguousarray(tensors[name]).reshape(-1).data, crc)
    return crc


def starts_like_tensors(start: bytes) -> bool:
    """Eight bytes give the header's length, and the header is a JSON object. No text begins like that."""
    return start[8:9] == b"{" and int.from_bytes(start[:8], "little") <= MAX_HEADER_BYTES


def read_description(file: BinaryIO, name: str) -> dict[str, Any]:
    """Reads the header alone, so that a large file of another kind is refused at once."""
    size = os.fstat(file.fileno()).st_size
    start = file.read(9)
    if not start:
        raise UserError(tr("{name} is empty. Open another copy of the model.", name=name))
    if not starts_like_tensors(start):
        if len(start) < 9 and name.lower().endswith(".lstm"):
            raise _cut_short(name)
        raise _foreign(name, pickled=start.startswith(b"\x80"))
    length = int.from_bytes(start[:8], "little")
    if 8 + length > size:
        raise _cut_short(name)
    file.seek(8)
    try:
        header = json.loads(file.read(length))
        metadata = header.pop("__metadata__", None) or {}
        if KEY not in metadata:
            raise _foreign(name, pickled=False)
        if 8 + length + max((entry["data_offsets"][1] for entry in header.values()), default=0) > size:
            raise _cut_short(name)
        return {**json.loads(metadata[KEY])}
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise Damaged(tr("its header cannot be read")) from error


def read_whole(file: BinaryIO, name: str) -> bytes:
    size = os.fstat(file.fileno()).st_size
    needed = COPIES_WHILE_LOADING * size
    room = room_if_too_little(needed)
    if room is not None:
        raise UserError(
            tr(
                "{name} is too large: opening it takes about {needed} of memory, and {room} is free. "
                "Close other programs, or use a smaller model.",
                name=name,
                needed=format_bytes(needed),
                room=format_bytes(room),
            )
        )
    file.seek(0)
    return file.read(size)


def read_tensors(file: BinaryIO, name: str) -> dict[str, Array]:
    try:
        tensors = safetensors.numpy.load(read_whole(file, name))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise Damaged(tr("its tensors cannot be read")) from error
    return {key: np.array(tensor) for key, tensor in tensors.items()}  # aligned, and free to be trained


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    name = path.name or str(path)
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe may never answer
            raise UserError(tr("{name} is a folder or a device, not a file. Give a file name.", name=name))
        with path.open("rb") as file:
            yield file
    except FileNotFoundError as error:
        raise UserError(tr("{name} was not found. Check the name and the folder.", name=name)) from error
    except OSError as error:
        raise UserError(
            tr("{name} cannot be opened: {cause}. Choose another file.", name=name, cause=error.strerror)
        ) from error


def _cut_short(name: str) -> UserError:
    return UserError(tr("{name} is truncated: its end is missing. Copy or download it again.", name=name))


def _foreign(name: str, pickled: bool) -> UserError:
    if pickled:
        return UserError(
            tr(
                "{name} is a pickle, not an lstmgui model. If it has the book's weights, import it.",
                name=name,
            )
        )
    return UserError(tr("{name} is not an lstmgui model. Choose a .lstm file that the app saved.", name=name))
