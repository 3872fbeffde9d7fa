"""Texts as they come, through the commands and into saved models."""

import json
import shutil
from pathlib import Path

import pytest

from lstmgui.storage.model_file import load_model
from tests.support import NAMES, TEXT, TEXT_FIXTURES, zipped

SMALL = "-N 2 -T 5 -E 4 -H 4 --iterations 2"
# What the released version gave: `corpus`, and the loss after resuming each model for ten iterations.
RELEASED = json.loads((TEXT_FIXTURES / "released" / "results.json").read_text())


@pytest.fixture
def cli(cli):
    shutil.copytree(TEXT_FIXTURES, ".", dirs_exist_ok=True)
    return cli


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_model_reads_its_text_as_it_did(cli, name):
    model = shutil.copy(f"released/{name}.lstm", "m.lstm")
    assert len(load_model(Path(model)).run.material.corpus.ids) == RELEASED[name]["tokens"]
    cli(f"train {name} --resume m.lstm -o m.lstm --iterations 4")
    resumed = cli(f"train {name} --resume m.lstm -o m.lstm --iterations 6 --json").json
    assert resumed["loss"] == pytest.approx(RELEASED[name]["resumed_loss"], rel=1e-9)
    assert cli(f"eval m.lstm {name} --json").json["unknown_rate"] == 0


def test_a_model_of_a_raw_file_reads_others_like_it(cli):
    Path("more.jsonl").write_bytes(Path("posts.jsonl").read_bytes() * 2)
    assert cli("eval released/posts.jsonl.lstm more.jsonl --json").json["tokens"] > 9000
    assert cli("eval released/posts.jsonl.lstm more.jsonl --no-raw --json").json["tokens"] < 7000


@pytest.mark.parametrize(
    "name", ["ferry.txt.gz", "chapters.zip", "book", "posts.csv", "coloured.log", "page.zip"]
)
def test_a_model_finds_such_a_text_again_or_includes_it(cli, name):
    Path("page.zip").write_bytes(zipped({"page.html": f"<p>{TEXT}"}))
    Path("book").mkdir()
    for chapter in ("1.txt", "2.html"):
        Path("book", chapter).write_text(TEXT)
    tokens = cli(f"corpus {name} --json").json["tokens"]
    Path("elsewhere").mkdir()
    homes = ["m.lstm", "elsewhere/m.lstm --include-text", *(["book/m.lstm"] if name == "book" else [])]
    for home in homes:
        cli(f"train {name} {SMALL} -o {home}")
        assert len(load_model(Path(home.split()[0])).run.material.corpus.ids) == tokens


def test_what_decoding_did_is_said(cli):
    assert "some bytes are damaged" in cli("corpus stray-byte-ja.txt", status=2).err
    trained = cli(f"train stray-byte-ja.txt --encoding utf-8 -o m.lstm {SMALL}")
    assert "1 byte that is not valid utf-8 was dropped, on line 31" in trained.err
    assert cli("eval m.lstm stray-byte-ja.txt --json").json["unknown_rate"] == 0
    assert (
        "CP932 is a guess for aozora-brackets.txt. Line 1 then reads “船の話”"
        in cli("corpus aozora-brackets.txt").err
    )
    held_out = cli(f"train text.txt --valid stray-byte-en.txt --valid-encoding utf-8 -o v.lstm {SMALL}")
    assert "line 31 of stray-byte-en.txt" in held_out.err


def test_columns(cli):
    assert cli("corpus posts.jsonl --json").json["column"] == "text"
    assert cli("corpus posts.jsonl --raw --json").json["head"][0] == "{"
    assert "no columns" in cli("corpus text.txt --column text", status=2).err
    assert "only one of" in cli("corpus posts.jsonl --column text --raw", status=2).err


def test_a_word_tokenizer_says_when_it_gives_way(cli):
    Path("zh.txt").write_text("渡船六点钟就开走了，码头上没有一个人挥手。", encoding="utf-8")
    assert "read by characters" in cli("corpus zh.txt --tokenizer word").err
    assert cli("corpus zh.txt").err == cli("corpus text.txt --tokenizer word").err == ""


def test_lines_from_training_to_generating(cli):
    Path("names.txt").write_text("\n".join(NAMES))
    assert "add --lines" in cli("corpus names.txt").err
    assert cli("corpus coloured.log").err == ""
    assert cli("corpus names.txt --lines --json").json["lines"] == len(NAMES)
    options = "names.txt --lines -E 8 -H 16 --valid-fraction 0.2 --json"
    whole = cli(f"train {options} -o whole.lstm --iterations 120").json
    cli(f"train {options} -o m.lstm --iterations 50")
    resumed = cli("train names.txt --resume m.lstm -o m.lstm --iterations 70 --json").json
    assert (resumed["valid_loss"], resumed["T"]) == (whole["valid_loss"], len("theodora\n"))
    assert cli("eval m.lstm names.txt --json").json["tokens"] == sum(len(name) + 1 for name in NAMES)
    assert cli("generate m.lstm --seed 0").out.count("\n") == 1

    written = cli("generate m.lstm --prompt Xm --count 20 --seed 0 --json")
    dataset = load_model(Path("m.lstm")).run.dataset
    learnt = {NAMES[line] for line in dataset.training}
    lines = written.json["lines"]
    assert len(lines) == 20 and all(line["text"].startswith("m") for line in lines)
    assert [line["copied"] for line in lines] == [line["text"] in learnt for line in lines]
    assert "Copied from the training data: mi" in written.err
    Path("names.txt").unlink()
    assert cli("generate m.lstm --json").json["lines"][0]["copied"] is None


@pytest.mark.parametrize("tokenizer", ["char", "space"])
def test_stop_tokens_line_breaks_and_case(cli, tokenizer):
    cli(f"train text.txt --tokenizer {tokenizer} -o m.lstm {SMALL}")
    generate = "generate m.lstm --seed 1 --length 2000 --json"
    endless, end = cli(generate).json["tokens"], "\n" if tokenizer == "char" else "<eos>"
    for stop in ("↵", "\\n", end):
        assert cli(generate, "--stop", stop).json["tokens"] == endless[: endless.index(end) + 1]
    assert "--stop one token" in cli(generate, "--stop", "no such", status=2).err
    typed = [cli(generate, "--length", 9, "--prompt", f"heron{each}").json for each in ("\n", "\\n", "↵")]
    assert typed[0] == typed[1] == typed[2] and typed[0]["text"].startswith("heron\n")
    hint = "O → o" if tokenizer == "char" else "herOn → heron"
    assert f"in another case: {hint}" in cli("generate m.lstm --prompt herOn").err
    assert "--lines" in cli("generate m.lstm --count 2", status=2).err
