import os
import select
import signal
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lstmgui.api import train_saving
from lstmgui.equations.cell_file import as_toml, example
from lstmgui.errors import UserError
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.training.memory import memory_needed
from lstmgui.training.run import Run
from tests.support import TEXT, assert_same_run, peak_bytes, text_run

TRAIN = "train text.txt -o m.lstm -N 3 -T 5 -E 4 -H 6"
posix = pytest.mark.skipif(os.name != "posix", reason="needs SIGHUP")


def saved(name="m.lstm"):
    return load_model(Path(name)).run


@pytest.fixture
def staged(monkeypatch):
    """On this clock an iteration takes 10 seconds. `after` maps an iteration to what happens next."""
    stage = SimpleNamespace(now=0, save_seconds=0, written=[], after={}, failures=0)
    step = Run.step

    def timed_step(run, *arguments):
        step(run, *arguments)
        stage.now += 10
        stage.after.pop(run.iteration, lambda run: None)(run)

    def timed_save(path, run, *arguments):
        stage.now += stage.save_seconds
        if stage.failures:
            stage.failures -= 1
            raise UserError("The disk is full.")
        save_model(path, run, *arguments)
        stage.written.append(saved(path))

    monkeypatch.setattr(Run, "step", timed_step)
    monkeypatch.setattr(train_saving, "save_model", timed_save)
    monkeypatch.setattr(train_saving, "monotonic", lambda: stage.now)
    return stage


@pytest.mark.parametrize(("save_seconds", "iterations"), [(0, [3, 6, 9, 12, 14]), (2, [3, 13, 14])])
def test_the_model_is_written_on_the_way_and_no_bit_changes(cli, staged, save_seconds, iterations):
    staged.save_seconds = save_seconds
    cli(f"{TRAIN} --iterations 14")
    assert [run.iteration for run in staged.written] == iterations
    for run in staged.written:
        assert_same_run(run, text_run(iterations=run.iteration))


@pytest.mark.parametrize("interrupted", [False, True])
def test_an_update_that_overflowed_is_never_written(cli, staged, interrupted):
    def spoil(run):
        run.model.weights["affine.b"][::2] = np.finfo("f").max  # finite, but the loss is not
        run.model.weights["affine.b"][1::2] = np.finfo("f").min
        if interrupted:
            signal.raise_signal(signal.SIGINT)

    staged.after[6] = spoil
    cli(f"{TRAIN} --iterations 14", status=1)
    assert [run.iteration for run in staged.written] == [3, 5]
    assert_same_run(saved(), text_run(iterations=5))


def test_a_write_that_fails_is_tried_again(cli, staged):
    staged.failures = 1
    assert "disk is full" in cli(f"{TRAIN} --iterations 7").err
    assert [run.iteration for run in staged.written] == [6, 7]


@pytest.mark.parametrize("words", ["--resume m.lstm", "--force"])
@pytest.mark.parametrize("when", [8, 12])
def test_a_file_that_someone_else_wrote_meanwhile_is_kept(cli, model, staged, words, when):
    theirs = text_run(iterations=1, seed=5)
    Path("m-2.lstm").write_text("taken")
    staged.after[when] = lambda run: save_model(model, theirs, include_text=False)
    assert "m-3.lstm" in cli(f"{TRAIN} {words} --iterations 14", status=1).err
    assert_same_run(saved(), theirs)
    assert_same_run(saved("m-3.lstm"), text_run(iterations=21 if "resume" in words else 14))


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_training_and_saving_stay_within_the_estimate(cli, monkeypatch, optimizer):
    cli(f"{TRAIN} --iterations 1")  # imports are paid for here
    monkeypatch.setattr(train_saving, "SAVE_SECONDS", 0)
    monkeypatch.setattr("lstmgui.training.loop.BACKUP_SECONDS", -1)
    for words in (f"-H 512 --optimizer {optimizer} --force", "-H 512 --resume m.lstm"):
        peak = peak_bytes(partial(cli, f"{TRAIN} {words} --iterations 3"))
        run = saved()
        assert peak <= memory_needed(run.settings, run.material, stepping=False)


@posix
def test_closing_the_terminal_saves(spawn):
    screen, terminal = os.openpty()
    pytest.importorskip("termios").tcsetwinsize(terminal, (24, 80))  # with no rows, tqdm draws nothing
    handler = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup
    child = spawn(f"{TRAIN} --iterations 100000000", stdout=terminal, stderr=terminal)
    signal.signal(signal.SIGHUP, handler)
    os.close(terminal)
    assert select.select([screen], [], [], 60)[0], "the bar appears"
    os.close(screen)
    child.send_signal(signal.SIGHUP)
    assert child.wait(60) == 130
    assert_same_run(saved(), text_run(iterations=saved().iteration))


@posix
def test_under_nohup_training_goes_on(cli, staged):
    staged.after[2] = lambda run: signal.raise_signal(signal.SIGHUP)
    handler = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        cli(f"{TRAIN} --iterations 5")
    finally:
        signal.signal(signal.SIGHUP, handler)
    assert saved().iteration == 5


def test_force_never_replaces_a_cells_file_or_a_text_of_the_folder(cli):
    Path("texts").mkdir()
    for name in ("texts/1.txt", "texts/2.txt"):
        Path(name).write_text(TEXT)
    Path("mine.toml").write_text(as_toml(example("coupled")))
    for name in ("texts/2.txt", "mine.toml"):
        before = Path(name).read_bytes()
        refused = cli(f"train texts --cell mine.toml -o {name} --force --iterations 1", status=2)
        assert "would overwrite the input" in refused.err and Path(name).read_bytes() == before
    for _ in range(2):
        cli("train texts -o texts/m.lstm --force --iterations 1 -H 4")
