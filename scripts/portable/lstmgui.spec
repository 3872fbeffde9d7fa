# PyInstaller's recipe for the portable folder. scripts/package runs it, and gives it the folder's name.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.append(SPECPATH)
import contents
import notices

name = sys.argv[1]
on_windows = sys.platform == "win32"

analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    hiddenimports=contents.modules_imported_by_name(),
    excludes=contents.modules_left_out(),
    datas=[
        (str(contents.folder_of("lstmgui") / "resources"), "lstmgui/resources"),
        *copy_metadata("lstmgui"),
        *collect_data_files("chardet"),
        *contents.japanese_dictionary(Path(workpath)),
        *contents.python_corpus(),
    ],
    module_collection_mode={"lstmgui": "pyz+py"},  # the window shows the network's own source
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(contents.NOT_ON_EVERY_LINUX)
binaries = [entry for entry in analysis.binaries if contents.is_shipped(entry[0])]
datas = [entry for entry in analysis.datas if contents.is_shipped(entry[0])]

modules = PYZ(analysis.pure)
programs = [EXE(modules, analysis.scripts, exclude_binaries=True, name="lstmgui")]
if on_windows:  # where a program either always has a console or never has one
    programs.append(EXE(modules, analysis.scripts, exclude_binaries=True, name="lstmgui-window", console=False))
COLLECT(*programs, binaries, datas, name=name, upx=False)

notices.gather(Path(DISTPATH, name, "licences"), contents.libraries(), [Path(entry[1]) for entry in binaries])
