from pathlib import Path

import numpy as np
import pytest

import lstmgui
from lstmgui.i18n import language


def refusal(call, *arguments, **options):
    with pytest.raises(lstmgui.UserError) as caught:
        call(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"N": 0}, "-N 0"),
        ({"N": "many"}, "-N many"),
        ({"H": 6.5}, "-H 6.5"),
        ({"lr": float("nan")}, "--lr nan"),
        ({"iterations": -1}, "--iterations -1"),
        ({"epochs": 1, "iterations": 1}, "--epochs 1 --iterations 1"),
        ({"valid": "text.txt", "valid_fraction": 0.1}, "--valid text.txt --valid-fraction 0.1"),
        ({"optimizer": "newton"}, "--optimizer newton"),
        ({"cell": "lsmt"}, "--cell lsmt"),
        ({"attention": False}, "--no-attention"),
        ({"inputs": ["a", "b"]}, "--inputs a,b"),
        ({"valid": "absent.txt", "language": "ja"}, "--valid absent.txt --language ja"),
    ],
)
def test_a_refusal_has_the_commands_words(command, options, words):
    said = refusal(lstmgui.train, "text.txt", **options)
    assert language() == "en"
    assert said == command("train", "text.txt", "-o", "m.lstm", *words.split())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"iteratons": 3}, "Did you mean “iterations”"),
        ({"h": 3}, "Did you mean “H”"),
        ({"prompt": "a"}, "“prompt” is not known"),
        ({"H": "64"}, "H must be a number, not '64'"),
        ({"H": True}, "H must be a number, not True"),
        ({"lr": [0.1]}, "lr must be a number, not list"),
        ({"tie": "no"}, "tie must be True or False"),
        ({"progress": "no"}, "progress must be True or False"),
        ({"encoding": b"utf-8"}, "encoding must be a string"),
        ({"resume": 3}, "resume must be the path"),
        ({"valid": 0.1}, "valid must be a path"),
    ],
)
def test_a_misspelt_or_wrongly_typed_option_is_named(options, cause):
    assert cause in refusal(lstmgui.train, "text.txt", **options)


@pytest.mark.parametrize("data", [None, "", 3, ["a"], np.ones(9)])
def test_other_data_is_refused(data):
    assert "DataFrame or Series" in refusal(lstmgui.train, data)


def test_a_refusal_leaves_the_run_as_it_was(run):
    assert "H is 6" in refusal(run.train, H=7)
    assert "prompt must be a string" in refusal(run.generate, prompt=5)
    assert "path must be the path" in refusal(run.save, None)
    assert "not found" in refusal(lstmgui.load, "absent.lstm")
    assert run.iteration == 7


def test_values_arrive_as_they_were_given():
    Path("dashes.txt").write_text("-- -a b=c " * 50)
    options = {"H": np.int64(4), "lr": np.float64(0.1) / 3, "stateful": False, "clip": None}
    run = lstmgui.train("dashes.txt", tokenizer="space", keep_boilerplate=True, iterations=1, **options)
    assert [run.settings[name] for name in options] == [4, 0.1 / 3, False, 5]
    assert run.generate(prompt="--", length=0)["text"] == "--"
    assert not {"--", "-a"} & set(run.generate(skip=["--", "-a"], length=30, seed=0)["tokens"])
