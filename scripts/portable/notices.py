"""Gathers the licence notices of all that the portable folder carries."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

NOTICE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
Notice = tuple[Path, Path]  # its place in the folder of licences, and the file to copy there
# Qt and PySide6 are under the LGPL 3, which adds to the GPL 3. Their wheels carry neither text.
QT_LICENCES = ["LGPL-3", "GPL-3"]
COMMON_LICENCES = Path("/usr/share/common-licenses")  # of Debian and its relatives; Wine sees it too


def gather(folder: Path, libraries: list[metadata.Distribution], binaries: list[Path]) -> None:
    """`binaries` are the files that were copied in, of which some belong to no Python library."""
    notices = [*_of_python(), *_of_qt(), *_of_debian_packages(binaries), *_of_conda_packages(binaries)]
    for library in [*libraries, metadata.distribution("pyinstaller")]:  # its loader starts the programs
        notices.extend(_of_library(library))
    for place, source in notices:
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / place)
    heading = "This folder carries Python and these libraries. Their own notices are in the folders here."
    (folder / "README.txt").write_text("\n\n".join([heading, *map(_summary, libraries)]) + "\n", "utf-8")


def what_to_add(folder: Path) -> str:
    """What must be done by hand before a folder of licences is complete. It is empty if nothing must."""
    steps = []
    for name in QT_LICENCES:
        path = folder / _place_of_qt_licence(name)
        if not path.is_file():
            steps.append(f"    save https://www.gnu.org/licenses/{name.lower()}.0.txt as {path}")
    if not steps:
        return ""
    heading = "Qt's licence is missing, as this computer has no copy. Before you pass the folder on:"
    return "\n".join([heading, *steps])


def _summary(library: metadata.Distribution) -> str:
    about = library.metadata
    classifiers = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
    licence = about.get("License-Expression") or about.get("License") or "; ".join(classifiers)
    addresses = about.get_all("Home-page", []) + about.get_all("Project-URL", [])
    return "\n    ".join([f"{library.name} {library.version}", *licence.splitlines()[:1], *addresses])


def _of_library(library: metadata.Distribution) -> Iterator[Notice]:
    for file in library.files or []:
        inside = Path(*file.parts[1:])
        if NOTICE_NAME.search(str(inside)) and file.suffix not in (".py", ".pyc", ".pyi"):
            yield library.name / inside, Path(file.locate())


def _of_python() -> Iterator[Notice]:
    for folder in (sys.base_prefix, sysconfig.get_path("stdlib")):
        for path in Path(folder).glob("LICENSE*.txt"):
            yield Path("Python", path.name), path


def _of_qt() -> Iterator[Notice]:
    for name in QT_LICENCES:
        if (COMMON_LICENCES / name).is_file():
            yield _place_of_qt_licence(name), COMMON_LICENCES / name


def _place_of_qt_licence(name: str) -> Path:
    return Path("Qt", f"{name}.txt")


def _of_debian_packages(binaries: list[Path]) -> Iterator[Notice]:
    names = [
        f"*/{path.name}"
        for path in binaries
        if path.is_relative_to("/usr/lib") or path.is_relative_to("/lib")
    ]
    if not names or not shutil.which("dpkg-query"):
        return
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
    for package in {line.partition(":")[0] for line in owners.splitlines()}:
        path = Path("/usr/share/doc", package, "copyright")
        if path.is_file():
            yield Path(package, path.name), path


def _of_conda_packages(binaries: list[Path]) -> Iterator[Notice]:
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        if {Path(sys.base_prefix, file) for file in package["files"]}.isdisjoint(binaries):
            continue
        licences = Path(package["extracted_package_dir"], "info", "licenses")
        for path in filter(Path.is_file, licences.rglob("*")):
            yield package["name"] / path.relative_to(licences), path
