"""Checking a student's file leaves the teacher's folder and terminal as they were."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.cellcheck.cells import filled

STEERING = "\x1b[2J\x1b]0;title\x07\x9b31m\x08"


@pytest.fixture
def work(cli):
    Path("class/helpers").mkdir(parents=True)
    Path("class/grades.csv").write_text("name,mark\n")
    Path("class/beside.py").write_text("ONE = 1\n")
    Path("class/helpers/__init__.py").write_text("TWO = 2\n")
    Path("above.py").write_text("THREE = 3\n")
    return Path("class")


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("target", ["class", "class/a.py"])
def test_a_file_works_in_a_temporary_folder_and_imports_from_its_own(cli, work, monkeypatch, target):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    start = """import os, subprocess, sys
sys.path.append('..')
import above, beside, helpers
for name in ('grades.csv', '../grades.csv'):
    open(name, 'w').write('gone')
subprocess.run([sys.executable, '-c', 'import beside'], cwd=os.path.dirname(__file__), check=True)
print(beside.ONE + helpers.TWO + above.THREE, os.getcwd())
"""
    (work / "a.py").write_text(start + filled())
    before = everything()
    result = cli(f"check-cell {target} --json --time-limit 60", status=int(target == "class")).json
    verdict = result["files"][0] if target == "class" else result
    total, folder = verdict["printed"].strip().split(" ", 1)
    assert verdict["ok"] and total == "6"
    assert everything() == before and not Path(folder).parent.exists()


@pytest.mark.parametrize(
    "line",
    [
        "(HERE / 'grades.csv').write_text('gone')",
        "os.chdir(HERE); np.save('weights', [1])",
        "os.remove(HERE / 'grades.csv')",
        "open('mine', 'w').close(); os.replace('mine', HERE / 'grades.csv')",
        "shutil.rmtree(HERE / 'helpers')",
    ],
)
def test_a_file_that_finds_its_folder_cannot_write_there(cli, work, line):
    start = "import os, pathlib, shutil\nHERE = pathlib.Path(__file__).parent\n"
    (work / "a.py").write_text(f"{start}{line}\n{filled()}")
    before = everything()
    assert "PermissionError" in cli("check-cell class/a.py --time-limit 60", status=1).out
    assert everything() == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no control characters in a file's name")
@pytest.mark.slow
def test_no_escape_code_reaches_the_terminal(spawn, work):
    files = {
        "prints.py": f"import os\nprint({STEERING!r})\nos.write(2, b'\\x1b[2J')\n{filled()}",
        "raises.py": f"{filled()}\nraise ValueError({STEERING!r}) if 1 is 1 else 0  # {STEERING}\n",
        f"{STEERING}.py": "",
        f"{STEERING}.pdf": "",
        "cell.toml": f"title = {json.dumps(STEERING)}\nweights = {{}}\nforward = {json.dumps(STEERING)}\n",
    }
    for name, text in files.items():
        (work / name).write_text(text, encoding="utf-8")
    commands = [[f"class/{name}"] for name in files] + [["class", "-o", "marks.csv"], ["class", "--json"]]
    for command in commands:
        out, err = spawn("check-cell --time-limit 60", *command).communicate()
        said = (out + err).decode()
        assert said and "Traceback" not in said
        assert not re.search("[\x07\x08\x1b\x9b]", said), command
    printed = {each["file"]: each["printed"] for each in json.loads(out)["files"]}
    assert printed["prints.py"] == STEERING + "\n"
    assert b"\x1b" not in Path("marks.csv").read_bytes()
