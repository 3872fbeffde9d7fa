import csv
import shutil
from pathlib import Path

import pytest

from lstmgui.cellcheck import folder
from tests.cellcheck.cells import FIXTURES, filled, notebook


@pytest.mark.slow
def test_a_class_of_submissions_gets_one_row_a_file(cli):
    work = Path(shutil.copytree(FIXTURES / "submissions", "work"))
    files = {
        "=1+1.py": "import os; os._exit(0)\n" + filled(),
        "佐藤 10/a.ipynb": notebook(filled("gru")),
        "佐藤 2/setup.py": "class Cell: pass\nopen('ran', 'w')",
        "佐藤 2/report.pdf": "",
        ".ipynb_checkpoints/a.ipynb": "",
    }
    for name, text in files.items():
        (work / name).parent.mkdir(exist_ok=True)
        (work / name).write_text(text, encoding="utf-8")
    result = cli("check-cell work --json -o marks.csv --time-limit 60", status=1).json
    assert [(each["file"], each["outcome"], len(each["cells"])) for each in result["files"]] == [
        ("=1+1.py", "failed", 0),
        ("right_unused_import.py", "right", 1),
        ("right_with_loop.py", "right", 2),
        ("wrong_fixed_size.py", "wrong", 1),
        ("wrong_loop_drops_dh.py", "wrong", 2),
        ("佐藤 2/setup.py", "failed", 0),
        ("佐藤 10/a.ipynb", "right", 1),
    ]
    assert (result["ok"], result["skipped"]) == (False, ["佐藤 2/report.pdf"])
    assert not list(work.rglob("ran"))
    rows = list(csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["file"] for row in rows] == ["'=1+1.py", *(each["file"] for each in result["files"][1:])]
    assert "H is fixed at 5" in rows[3]["cause"] and "Not checked: Cell" in rows[5]["cause"]
    assert (rows[4]["LSTM"], rows[4]["TimeLSTM"], rows[4]["GRU"]) == ("right", "wrong", "")
    assert "dh that comes back from step t+1 is dropped" in rows[4]["cause"]
    assert "--force" in cli("check-cell work -o marks.csv", status=2).err
    assert "overwrite the input" in cli("check-cell work -o work/=1+1.py --force", status=2).err


def test_a_right_folder_exits_with_0_and_a_table(cli):
    Path("a.py").write_text(filled("rnn") + "class Other: pass")
    lines = cli("check-cell . --time-limit 60").out.splitlines()
    assert lines[:4] == [
        "File  Verdict  RNN",
        "a.py  right    ✓    Not checked: Other.",
        "",
        "1 file: right 1",
    ]


def test_a_folder_of_nothing_or_of_too_much_is_refused(cli, monkeypatch):
    assert "holds no file that ends in .py" in cli("check-cell .", status=2).err
    monkeypatch.setattr(folder, "MOST_FILES", 0)
    assert "more than 0 files" in cli("check-cell .", status=2).err
