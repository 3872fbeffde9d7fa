import json
from pathlib import Path

import pytest

import lstmgui
from lstmgui.cli import main
from tests.support import TEXT


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text(TEXT, encoding="utf-8")


@pytest.fixture
def run():
    return lstmgui.train("text.txt", N=3, T=5, E=4, H=6, iterations=7)


@pytest.fixture
def command(capsys):
    """The JSON of a command, or its refusal."""

    def call(*words):
        capsys.readouterr()
        status = main([*map(str, words), "--json"])
        out, err = capsys.readouterr()
        return err.strip().removeprefix("lstmgui: ") if status else json.loads(out)

    return call
