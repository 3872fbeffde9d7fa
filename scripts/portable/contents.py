"""What goes into the portable folder, and what stays out."""

import sys
from fnmatch import fnmatch
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path, PurePath

from packaging.requirements import Requirement

from lstmgui.data.builtin import python_files

UNUSED_STANDARD_MODULES = [
    *("antigravity", "curses", "_curses", "_curses_panel", "dbm", "_dbm", "_gdbm", "distutils", "ensurepip"),
    *("idlelib", "lib2to3", "msilib", "_msi", "nis", "pydoc_data", "readline", "this", "tkinter", "_tkinter"),
    *("turtle", "turtledemo", "venv"),
]
UNUSED_PARTS = [
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtUiTools"),
    *("lxml.isoschematron", "lxml.objectify", "numpy.f2py", "pyqtgraph.opengl"),
    *(f"janome.sysdic.entries_{part}{number}" for part in ("compact", "extra") for number in range(10)),
]
UNUSED_FILES = [
    *("*/plugins/egldeviceintegrations/*", "*/plugins/generic/*", "*qgtk3*", "*opengl32sw.dll"),
    *("*qeglfs*", "*qt6eglfs*", "*qlinuxfb*", "*qminimal*", "*qvkkhr*", "*qvnc*", "*qdirect2d*"),
    *("*qtvirtualkeyboard*", "*qpdf*", "*qt6qml*", "*qt6quick*", "*qt6network*"),
]
# Windows 10 has these. Under Wine the first three are empty stand-ins, which would hide the real ones.
PART_OF_WINDOWS = ["bcryptprimitives.dll", "icuuc.dll", "mscms.dll", "ucrtbase.dll", "api-ms-win-*.dll"]
# A Linux desktop has the other system libraries, and its own copies suit its fonts and drivers.
NOT_ON_EVERY_LINUX = [
    *("libxcb-cursor.*", "libxcb-icccm.*", "libxcb-image.*", "libxcb-keysyms.*", "libxcb-render-util.*"),
    *("libxcb-shape.*", "libxcb-util.*", "libxcb-xkb.*", "libxkbcommon*"),
    *("libbz2.*", "libcrypto.*", "libffi.*", "liblzma.*", "libsqlite3.*", "libssl.*"),
]


def libraries() -> list[metadata.Distribution]:
    """lstmgui[ja] and all that it requires, however indirectly."""
    found = {}
    waiting = [Requirement("lstmgui[ja]")]
    while waiting:
        wanted = waiting.pop()
        library = metadata.distribution(wanted.name)
        if library.name in found:
            continue
        found[library.name] = library
        for need in map(Requirement, library.requires or []):
            extras = ["", *wanted.extras]
            if need.marker is None or any(need.marker.evaluate({"extra": extra}) for extra in extras):
                waiting.append(need)
    return sorted(found.values(), key=lambda library: library.name.lower())


def folder_of(package: str) -> Path:
    return Path(find_spec(package).origin).parent


def modules_imported_by_name() -> list[str]:
    """PyInstaller follows import statements, and so would miss these."""
    package = folder_of("lstmgui")
    paths = [path.relative_to(package.parent) for path in package.rglob("*.py")]
    ours = [".".join(path.with_suffix("").parts) for path in paths if "resources" not in path.parts]
    indexes = [f"janome.sysdic.{path.stem}" for path in folder_of("janome").glob("sysdic/*_idx.py")]
    # A learner's cell may import any of these.
    standard = [name for name in sys.stdlib_module_names - set(UNUSED_STANDARD_MODULES) if find_spec(name)]
    return sorted([*(name.removesuffix(".__init__") for name in ours), *indexes, *standard, "numpy.testing"])


def modules_left_out() -> list[str]:
    """With whatever else is installed, since libraries import their optional helpers if they find them."""
    required = {library.name for library in libraries()}
    owners = metadata.packages_distributions()
    others = [module for module, names in owners.items() if required.isdisjoint(names)]
    others = [module for module in others if module.isidentifier() and "pyi" not in module.lower()]
    return [*others, *UNUSED_STANDARD_MODULES, *UNUSED_PARTS]


def japanese_dictionary(work: Path) -> list[tuple[str, str]]:
    """Janome maps these files into memory.

    It opens the extra ones too, but splitting words never reads their 70 MB of readings and inflections.
    """
    files = list(folder_of("janome").glob("sysdic/entries_compact?.py"))
    for path in folder_of("janome").glob("sysdic/entries_extra?.py"):
        files.append(work / path.name)
        files[-1].write_text("# Left out: splitting words does not read this part of the dictionary.\n")
    return [(str(path), "janome/sysdic") for path in files]


def python_corpus() -> list[tuple[str, str]]:
    """The built-in text of Python's source. PyInstaller keeps the library only as bytecode."""
    return [(str(path), str(path.parent.relative_to(sys.base_prefix))) for path in python_files()]


def is_shipped(name: str) -> bool:
    """`name` is a file's path within the folder."""
    path = PurePath(name.lower())
    if any(fnmatch(path.name, pattern) for pattern in PART_OF_WINDOWS):
        return False
    if path.suffix == ".qm":  # Qt's own translations
        return path.stem.endswith("_ja")
    return not any(fnmatch(path.as_posix(), pattern) for pattern in UNUSED_FILES)
