import json
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from lstmgui.cli.dispatch import COMMANDS
from lstmgui.storage.model_file import load_model


def imported_by(spawn, words):
    child = spawn(words, python=["-X", "importtime"])
    log = child.communicate(timeout=60)[1].decode()
    assert child.returncode == 0, log
    return set(re.findall(r"\| +([\w.]+)$", log, re.MULTILINE))


@pytest.mark.parametrize(
    ("words", "opened"),
    [("", (None, None)), ("a.txt", (Path("a.txt"), None)), ("--language ja a.lstm", (Path("a.lstm"), "ja"))],
)
def test_without_a_command_the_window_opens(cli, monkeypatch, words, opened):
    calls = []
    app = SimpleNamespace(run_window=lambda *arguments: calls.append(arguments[:2]) or 7)
    monkeypatch.setitem(sys.modules, "lstmgui.ui.app", app)
    cli(words, status=7)
    assert calls == [opened]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(("platform", "cause"), [("", "no display"), ("nonsense", "nonsense")])
def test_without_a_display_the_commands_are_named(spawn, monkeypatch, platform, cause):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    child = spawn("", environment={"QT_QPA_PLATFORM": platform})
    said = child.communicate(timeout=60)[1].decode()
    assert child.returncode == 2 and cause in said and ", ".join(COMMANDS) in said


def test_without_qt_the_commands_are_named(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "lstmgui.ui.app", raising=False)
    monkeypatch.setitem(sys.modules, "PySide6.QtCore", None)
    assert "Qt could not be loaded" in cli("", status=2).err


@pytest.mark.parametrize(("words", "threads"), [("--version", "1"), ("train --threads=3 --help", "3")])
def test_accelerate_is_told_how_many_threads(cli, monkeypatch, words, threads):
    monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", "8")
    cli(words)
    assert os.environ["VECLIB_MAXIMUM_THREADS"] == threads


def test_the_way_to_the_window_is_light(spawn):
    modules = imported_by(spawn, "--help")
    assert "lstmgui.cli.dispatch" in modules and not modules & {"numpy", "PySide6", "psutil", "tqdm"}


@pytest.mark.slow(unless={"command": "train"})
@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_imports_qt(spawn, command):
    modules = imported_by(spawn, f"{command} --help")
    assert "lstmgui.api.options" in modules and not modules & {"PySide6", "pyqtgraph", "lstmgui.ui"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(cli, pytestconfig, command):
    manual = (pytestconfig.rootpath / "docs" / "commands.md").read_text(encoding="utf-8")
    options = re.findall(r"^  (-[\w-]+)", cli(f"{command} --help").out, re.MULTILINE)
    assert "--json" in options and all(option in manual for option in options)


def test_the_version(cli):
    assert re.fullmatch(r"lstmgui \d+\.\d+\S*\n", cli("--version").out)


def test_commands_speak_english_unless_asked(cli, monkeypatch):
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    assert "見つかりません" in cli("--language ja generate absent.lstm", status=2).err
    assert "見つかりません" in cli("generate absent.lstm --language ja", status=2).err
    assert "学習率" in cli("train --help --language ja").out
    assert "not found" in cli("generate absent.lstm", status=2).err


def test_output_is_utf_8_in_an_ascii_locale(spawn):
    Path("猫.txt").write_text("吾輩は猫である。", encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    child = spawn("corpus 猫.txt --tokenizer char --json", environment=ascii_only)
    assert json.loads(child.communicate(timeout=60)[0].decode())["head"] == list("吾輩は猫である。")


def test_a_closed_pipe_is_no_error_and_loses_no_training(spawn):
    reader, writer = os.pipe()
    os.close(reader)
    assert spawn("train text.txt -o m.lstm --iterations 3", stdout=writer, stderr=writer).wait(60) == 0
    assert load_model(Path("m.lstm")).run.iteration == 3
    child = spawn("generate m.lstm", stdout=writer)
    os.close(writer)
    assert (child.communicate(timeout=60)[1], child.returncode) == (b"", 0)
