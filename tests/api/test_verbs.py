"""Python gives what the commands give, for every kind of data."""

import csv
import signal
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import lstmgui
from lstmgui.data.registry import kind_named
from lstmgui.storage.exports import export_history
from lstmgui.storage.model_file import load_model
from lstmgui.training.run import Run
from tests.kinds.examples import EXAMPLES
from tests.support import SMALL, assert_same_run, text_run


def words(options):
    for name, value in options.items():
        flag = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
        yield flag if value is True else f"{flag}={value}"


def stored(path):
    return load_model(Path(path)).run


def assert_is_after(run, iterations):
    run.save("check.lstm", force=True)
    assert_same_run(stored("check.lstm"), text_run(iterations=iterations))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_kind_gives_what_the_commands_give(command, name):
    example = EXAMPLES[name]
    example.write(Path())
    file, reading, own = example.file_name, example.reading, example.own_input
    # Where the request holds an opened file, Python and the command take its path.
    request = {key: getattr(value, "path", value) for key, value in example.request.items()}
    kind = kind_named(name.split()[0])
    if kind.switch:
        reading = reading | {name: True}
    options = reading | {"network": kind.network, "N": 3, "H": 5}
    assert lstmgui.describe(file, **reading) == command("corpus", file, *words(reading))

    run = lstmgui.train(Path(file), iterations=4, **options)
    summary = run.train(iterations=2)
    expected = command("train", file, "-o", "theirs.lstm", "--iterations=6", *words(options))
    assert summary | {"tokens_per_second": 0} == expected | {"tokens_per_second": 0}

    assert run.evaluate(file) == command("eval", "theirs.lstm", file)
    assert run.generate(**request) == command("generate", "theirs.lstm", *words(request))
    for trace, more in ((run.trace(), [file]), (run.trace(file), [file]), (run.trace(**own), words(own))):
        command("trace", "theirs.lstm", *more, "-o", "trace.npz")
        with np.load("trace.npz") as arrays:
            np.testing.assert_equal(trace, dict(arrays))

    run.save("ours.lstm")  # last, to show that looking has changed nothing
    assert_same_run(stored("ours.lstm"), stored("theirs.lstm"))
    assert lstmgui.load("ours.lstm").train(iterations=1)["iterations"] == 7


def test_the_history_has_the_columns_of_the_csv(run):
    run.train(iterations=5)
    export_history(Path("history.csv"), text_run(iterations=12))
    rows = list(csv.DictReader(Path("history.csv").read_text("utf-8-sig").splitlines()))
    expected = {name: np.array([float(row[name] or "nan") for row in rows]) for name in rows[0]}
    np.testing.assert_equal(run.history, expected)
    assert np.isfinite(run.history["valid_loss"]).sum() == 1


def test_what_a_run_gives_is_a_copy(run):
    assert isinstance(run, lstmgui.Run) and "text.txt" in repr(run)
    for arrays in (run.weights, run.history, run.trace()):
        for array in arrays.values():
            array[...] = 0
    assert_is_after(run, 7)
    assert run.settings["H"] == 6 and "attention" not in run.settings
    assert "".join(run.vocabulary[token] for token in run.trace(text="heron")["xs"][0]).startswith("hero")


def test_an_export_is_the_commands(run, command):
    run.save("m.lstm")
    assert run.export("ours") == command("export", "m.lstm", "-o", "theirs")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()


def test_ctrl_c_leaves_a_run_that_goes_on_with_the_same_bits(monkeypatch):
    step = Run.step
    handler = signal.getsignal(signal.SIGINT)
    due = {5, 8}

    def interrupted(run, *arguments):
        if run.iteration in due:
            due.remove(run.iteration)
            signal.raise_signal(signal.SIGINT)
        step(run, *arguments)

    monkeypatch.setattr(Run, "step", interrupted)
    run = lstmgui.train("text.txt", **SMALL)
    assert (run.iteration, run.summary["stopped"]) == (6, "interrupted")
    with pytest.raises(KeyboardInterrupt):
        run.train()
    assert run.train(iterations=3)["stopped"] is None
    assert_is_after(run, 12)
    assert signal.getsignal(signal.SIGINT) is handler


def test_an_overflow_is_explained_and_the_run_can_be_saved(capsys):
    run = lstmgui.train("text.txt", **SMALL, optimizer="sgd", lr=1e38, clip=0)
    assert run.summary["stopped"] == "non-finite" and "lower learning rate" in capsys.readouterr().err
    run.save("m.lstm")


def test_it_trains_in_any_thread(run):
    thread = threading.Thread(target=lambda: run.train(iterations=2))
    thread.start()
    thread.join()
    assert_is_after(run, 9)


def test_the_bar_suits_a_notebook_and_can_be_hidden(run, capsys, monkeypatch):
    capsys.readouterr()
    run.train(iterations=3, progress=False)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    run.train(iterations=3)
    out, err = capsys.readouterr()
    assert "3/3" in out and "loss=" in out and out.count("\n") == 1 and not err
