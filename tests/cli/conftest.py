import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from lstmgui.cli import main
from tests.support import TEXT


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in a folder that holds text.txt. `words` are split at spaces."""
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text(TEXT, encoding="utf-8")

    def run(words, *more, status=0):
        capsys.readouterr()
        result = Result(main([*words.split(), *map(str, more)]), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return run


@pytest.fixture
def model(cli):
    """m.lstm, a little trained on text.txt."""
    cli("train text.txt -o m.lstm -N 3 -T 5 -E 4 -H 6 --iterations 7")
    return Path("m.lstm")


@pytest.fixture
def spawn(cli, pytestconfig):
    """Starts a command in a process of its own."""
    children = []

    def start(words, *more, python=(), environment=(), **streams):
        variables = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)} | dict(environment)
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [sys.executable, *python, "-m", "lstmgui", *words.split(), *more]
        children.append(subprocess.Popen(command, env=variables, **streams))
        return children[-1]

    yield start
    for child in children:
        with child:
            child.kill()
