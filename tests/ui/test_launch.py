"""What a launch is spared. The benchmark says how long it takes."""

import builtins
import os
import subprocess
import sys
from importlib.util import find_spec

import lstmgui.ui  # noqa: F401

LIBRARIES = [
    "pandas",
    "PIL",
    "python_calamine",
    "lxml",
    "chardet",
    "pooch",
    "tomlkit",
    "torch",
    "urllib.request",
    "ssl",
    "psutil",
]
OURS = [
    *("lessons", "cellcheck", "equations.faulty_lstm", "equations.review"),
    *(
        "tokens.generator",
        "training.process",
        "kinds.pairs.answering",
        "ui.kinds.tokens.data_page",
        "ui.kinds.language.generate_page",
    ),
    *("ui.lessons.tutor", "ui.worksheet", "ui.check_cell", "ui.panels.pictures", "ui.corpora.preview"),
    *(f"ui.{name}.workspace" for name in ("train", "neurons", "compare", "cell")),
]
LAUNCH = """
import os, sys
from tests.benchmarks.launch import ours, wait_until_painted

wait_until_painted(*ours())
print(*sys.modules, flush=True)
os._exit(0)
"""


def test_the_first_frame_imports_no_feature_that_it_does_not_show(tmp_path):
    environment = os.environ | {"LSTMGUI_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    said = subprocess.check_output([sys.executable, "-c", LAUNCH], env=environment, text=True, timeout=120)
    imported = set(said.split())
    assert "lstmgui.ui.step.tools.plots" in imported
    assert not imported & {*LIBRARIES, *(f"lstmgui.{name}" for name in OURS)}


def test_every_module_that_is_spared_exists():
    """A module that has moved would be spared under its old name for ever."""
    assert [name for name in OURS if not find_spec(f"lstmgui.{name}")] == []


def test_pyside_does_not_read_the_source_of_every_import():
    assert builtins.__import__.__name__ != "__feature_import__"
