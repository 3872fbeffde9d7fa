import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import lstmgui
from lstmgui.api import showing
from lstmgui.locations import user_folder
from lstmgui.storage.model_file import load_model


@pytest.fixture
def script(pytestconfig):
    def run_it(source, **variables):
        Path("script.py").write_text(source)
        environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)} | variables
        command = [sys.executable, "script.py"]
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True, timeout=90
        )

    return run_it


def handed_over():
    return list(user_folder("handover").glob("*.lstm"))


def test_importing_loads_next_to_nothing(script):
    source = """
import sys, lstmgui
print(*{"numpy", "PySide6", "torch"} & set(sys.modules), "/")
lstmgui.train("text.txt", iterations=1), lstmgui.show
print(*{"pandas", "PySide6", "torch"} & set(sys.modules), "/")
"""
    assert script(source).stdout.split() == ["/", "/"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_says_so(run, monkeypatch):
    for name in showing.DISPLAY_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(lstmgui.UserError, match="no display"):
        lstmgui.show(run)


def test_it_takes_whatever_saves_itself(run, monkeypatch):
    class Recorded:
        def save(self, path):
            shutil.copy("m.lstm", path)

    monkeypatch.setattr(showing, "_start_window", load_model)
    assert lstmgui.show(run).includes_text
    run.save("m.lstm")
    assert not lstmgui.show(Recorded()).includes_text  # so showing the run did not change how it saves
    with pytest.raises(lstmgui.UserError, match="must be a run"):
        lstmgui.show("m.lstm")


SHOWING = """
import lstmgui
print("started")
print(lstmgui.show(lstmgui.train("text.txt", H=4, iterations=2)).pid)
"""


@pytest.mark.slow
def test_the_window_of_a_script_without_a_main_guard_outlives_it(script):
    Path("PySide6.py").write_text("raise SystemExit('not this one')")
    started, pid = script(SHOWING).stdout.split()
    window = psutil.Process(int(pid))
    try:
        assert started == "started" and window.status() != psutil.STATUS_ZOMBIE
        assert not handed_over()  # the window has opened it
    finally:
        window.kill()


@pytest.mark.slow
def test_a_window_that_cannot_open_says_why(script):
    said = script(SHOWING, QT_QPA_PLATFORM="nonsense").stderr
    assert "The window did not open" in said and "nonsense" in said and not handed_over()
