import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from lstmgui.storage.model_file import load_model

WRITERS = {
    "model": "train text.txt -H 4 --iterations 1",
    "resumed": "train text.txt --resume m.lstm --iterations 1",
    "imported": "import-book book.pkl --corpus words.txt",
    "export": "export m.lstm",
    "trace": "trace m.lstm text.txt",
}


@pytest.fixture
def files(cli, model):
    """One file of each kind, under names that do not give the kind away."""
    Path("words.txt").write_text("a b c " * 400)
    shapes = [(4, 2), (2, 8), (2, 8), (8,), (2, 4), (4,)]  # three words and <eos>
    Path("book.pkl").write_bytes(pickle.dumps([np.ones(shape, "f") for shape in shapes]))
    for kind in ("model", "export", "trace"):
        cli(f"{WRITERS[kind]} -o {kind}")
    shutil.copy("text.txt", "notes")
    Path("damaged").write_bytes(model.read_bytes()[:-9])
    np.savez("arrays.npz", xs=np.ones(3))
    return ["model", "export", "trace", "notes", "damaged", "arrays.npz"]


@pytest.mark.parametrize("writer", WRITERS)
def test_only_a_trace_or_an_export_replaces_its_like_unless_forced(cli, files, writer):
    command = WRITERS[writer]
    for name in files:
        before = Path(name).read_bytes()
        if name == writer != "model":
            cli(f"{command} -o {name}")
            continue
        assert "--force" in cli(f"{command} -o {name}", status=2).err
        assert Path(name).read_bytes() == before
        Path("new").write_bytes(b"")
        cli(f"{command} -o new")
        cli(f"{command} -o {name} --force")
        assert Path(name).stat().st_size == Path("new").stat().st_size


def test_the_refusal_comes_before_any_input_is_read(cli, model):
    for command in (
        "train absent",
        "export absent",
        "trace absent absent",
        "import-book absent --corpus absent",
    ):
        assert "already holds a model" in cli(f"{command} -o m.lstm", status=2).err


def test_force_never_replaces_an_input(cli, model):
    assert "overwrite" in cli("train text.txt -o text.txt --force", status=2).err
    assert "overwrite" in cli("export m.lstm -o m.lstm --force", status=2).err


def test_resuming_in_place_keeps_the_only_copy_of_a_text(cli):
    cli("train text.txt -o m.lstm -H 4 --iterations 1 --include-text")
    Path("text.txt").write_text(Path("text.txt").read_text("utf-8")[::-1], "utf-8")
    resume = "train text.txt --resume m.lstm -o ./m.lstm --iterations 1"
    assert "only copy" in cli(resume, status=2).err
    assert load_model(Path("m.lstm")).includes_text
    cli(f"{resume} --force")
