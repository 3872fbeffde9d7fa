"""A saved comparison: a zip of ordinary model files, 1.lstm, 2.lstm and so on."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.free_memory import room_if_too_little
from lstmgui.i18n import tr
from lstmgui.limits import MOST_RUNS
from lstmgui.progress import Report, unwatched
from lstmgui.storage import model_file, tensor_file
from lstmgui.storage.atomic import replacing
from lstmgui.storage.model_file import Saved
from lstmgui.training.run import Run

SUFFIX = ".lstms"


def is_comparison_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _member_name(index: int) -> str:
    return f"{index + 1}{model_file.SUFFIX}"


def save_comparison(path: Path, runs: Sequence[Run], include_text: bool) -> None:
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w") as archive,
        # Beside the file, because the system's temporary folder may be memory.
        tempfile.TemporaryDirectory(prefix=".lstmgui-", dir=path.parent) as folder,
    ):
        for index, run in enumerate(runs):
            member = Path(folder, _member_name(index))
            model_file.save_model(member, run, include_text)
            archive.write(member, member.name)
            member.unlink()


def load_comparison(path: Path, nearby: Sequence[Path] = (), report: Report = unwatched) -> list[Saved]:
    """Runs on one text share it, as they did before they were saved. Each keeps its own codec."""
    loaded: list[Saved] = []
    with tempfile.TemporaryDirectory() as folder:
        for member in _unpacked(path, Path(folder)):
            try:
                contents = model_file.read_contents(member)
            except UserError as error:
                raise UserError(f"{path.name}: {error}") from error
            run = contents.run
            if twin := next(
                (each for each in loaded if each.run.material.has_same_data_as(run.material)), None
            ):
                material = _with_data_of(twin.run.material, run.material)
                loaded.append(replace(twin, run=replace(run, material=material)))
            else:
                loaded.append(model_file.with_texts_near(contents, path.parent, nearby, report))
    return loaded


def _with_data_of(twin: Material, own: Material) -> Material:
    if twin.codec == own.codec:
        return twin
    return replace(twin, codec=own.codec).for_weights_of(own)


def _unpacked(path: Path, folder: Path) -> list[Path]:
    not_ours = UserError(
        tr("{name} is damaged, or is not a comparison that lstmgui saved. Open another copy.", name=path.name)
    )
    try:
        with tensor_file.opened(path) as file, zipfile.ZipFile(file) as archive:
            names = [_member_name(index) for index in range(len(archive.namelist()))]
            if not 0 < len(names) <= MOST_RUNS or sorted(archive.namelist()) != names:
                raise not_ours
            if room_if_too_little(sum(each.file_size for each in archive.infolist())) is not None:
                raise UserError(tr("{name} is too large for the memory that is free.", name=path.name))
            for name in names:
                with archive.open(name) as packed, (folder / name).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise not_ours from error
    return [folder / name for name in names]
