import os
from pathlib import Path

import pytest

TRAIN = "train text.txt -o out"
RESUME = f"{TRAIN} --resume m.lstm"
CAUSES = {
    "corpus absent.txt": "not found",
    "corpus empty.txt": "no text",
    "corpus binary.bin": "binary",
    "corpus m.lstm": "is a model",
    "corpus text.txt --encoding klingon": "klingon",
    "corpus text.txt --max-tokens -1": "at least 2",
    "corpus builtin:nothing": "builtin:stories-en",
    "corpus task:recall-0": "task:recall-1",
    "trian text.txt -o out": "train",
    "--language xx": "xx",
    "train text.txt": "-o",
    f"{TRAIN} -N 0": "N is 0",
    f"{TRAIN} -N many": "many",
    f"{TRAIN} -H 1000000": "4,096",
    f"{TRAIN} -N 50 -T 50": "would fit",
    f"{TRAIN} -N 4000": "would fit",
    f"{TRAIN} --lr nan": "learning rate",
    f"{TRAIN} --clip -1": "clip",
    f"{TRAIN} --seed -1": "seed",
    f"{TRAIN} --valid-fraction 1": "held-out",
    f"{TRAIN} --valid absent.txt": "not found",
    f"{TRAIN} --iterations -1": "whole number",
    f"{TRAIN} --threads 0": "whole number",
    f"{TRAIN} --epochs 1 --iterations 1": "--epochs",
    "train task:recall-5 -o out -N 160 -T 900 -E 4096 -H 4096 --dtype float64": "memory",
    "train text.txt -o absent/out": "no folder",
    "train text.txt -o .": "folder",
    "train text.txt -o ./text.txt": "overwrite",
    "train text.txt -o alias.txt": "overwrite",
    "train builtin:sentence --valid text.txt -o text.txt": "overwrite",
    f"{RESUME} -H 7": "H is 6",
    f"{RESUME} -E 7": "E is 4",
    f"{RESUME} --cell rnn": "cell is lstm",
    f"{RESUME} --tokenizer word": "tokenizer is char",
    f"{RESUME} --max-vocabulary 5": "vocabulary",
    "eval text.txt m.lstm": "not an lstmgui model",
    "eval cut.lstm text.txt": "truncated",
    "eval m.lstm text.txt -T 0": "T is 0",
    "eval m.lstm foreign.txt": "none of the tokens",
    "generate absent.lstm": "not found",
    "generate m.lstm --temperature -1": "temperature",
    "generate m.lstm --top-p 0": "Top-p",
    "generate m.lstm --length 1000000000": "100,000",
    "generate m.lstm --skip heron": "heron",
    "trace m.lstm text.txt -o m.lstm": "overwrite",
    "trace m.lstm text.txt -o text.txt": "overwrite",
    "export m.lstm -o m.lstm": "overwrite",
    "import-book binary.bin --corpus text.txt -o out": "not a pickle",
    "import-book binary.bin --corpus text.txt -o binary.bin": "overwrite",
    "check-cell absent.py": "absent.py",
}


def files():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("words", CAUSES)
def test_bad_input_gets_one_line_with_its_cause_and_changes_nothing(cli, model, monkeypatch, words):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 10**9}))
    Path("empty.txt").touch()
    Path("binary.bin").write_bytes(bytes(range(256)) * 8)
    Path("cut.lstm").write_bytes(model.read_bytes()[:-9])
    Path("foreign.txt").write_text("吾輩は猫である", encoding="utf-8")
    os.link("text.txt", "alias.txt")
    before = files()
    result = cli(words, status=2)
    assert CAUSES[words] in result.err and len(result.err.splitlines()) == 1
    assert not result.out and files() == before
