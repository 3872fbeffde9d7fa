"""After every move of a seeded walk, each piece of work is in a file, recoverable or discarded by name.

The walk waits for states, never for time.
"""

from dataclasses import replace

import pytest

from lstmgui.storage.autosave import AutosaveNotes
from lstmgui.storage.cell_text import to_toml
from lstmgui.storage.stamp import stamp_of
from lstmgui.ui.corpora import corpora
from lstmgui.ui.documents import autosaver, cell_files, closer, paths, recovery, saver
from lstmgui.ui.lessons.stage import Stage
from lstmgui.ui.state.document import Document, SavedFile
from lstmgui.ui.state.draft import Draft
from lstmgui.ui.state.form_memory import FormMemory
from lstmgui.ui.state.unopened_text import UnopenedText
from lstmgui.ui.window import MainWindow
from tests.support import pair_run, series_run, text_run
from tests.ui.ledger import LostWork
from tests.ui.typist import Typist
from tests.ui.user import User

# How often each move is drawn.
MOVES = {
    "train": 8,
    "save": 5,
    "open_text": 3,
    "open_model": 2,
    "type_text": 2,
    "keep_weights": 2,
    "new_weights": 1,
    "rewind": 2,
    "change_rate": 2,
    "switch": 3,
    "close": 2,
    "discard": 1,
    "lesson": 1,
    "compare": 1,
    "edit_text_outside": 2,
    "train_outside": 2,
    "crash": 1,
    "crash_and_open_file": 1,
    "quit": 1,
}


# A long chain of moves is seldom drawn from all of them, so there are walks that keep to one subject.
# These make each move so many times, in a random order.
SUBJECTS = {
    "models": {name: (often + 1) // 2 for name, often in MOVES.items()},
    "texts": {"type_text": 4, "type_and_leave": 5, "paste_text": 2, "switch": 2, "save": 2, "quit": 1},
    "cells": {
        "write_in_cell": 12,
        "open_cell": 3,
        "save": 6,
        "use_cell": 2,
        "change_appearance": 1,
        "discard": 1,
        "crash": 1,
    },
    "undo": {"write_in_cell": 1, "replace_lines_and_undo": 2, "let_lesson_write_and_undo": 1},
    "forms": {"fill_in_forms": 3, "train": 1},
    "comparisons": {
        "train": 6,
        "add_to_comparison": 8,
        "take_out_of_comparison": 6,
        "save_comparison_again": 10,
        "train_comparison_and_save": 1,
    },
    "exports": {"open_text": 3, "train": 1, "export_over_text": 3},
}
EVERY_MOVE = {name: 1 for moves in SUBJECTS.values() for name in moves} | MOVES


@pytest.fixture(autouse=True)
def prompt_autosave(monkeypatch):
    monkeypatch.setattr(autosaver, "AFTER_CHANGE_MILLISECONDS", 0)
    monkeypatch.setattr(autosaver, "WHILE_TRAINING_MILLISECONDS", 0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_no_walk_loses_work(launch, tmp_path, seed):
    user = Typist(launch, tmp_path, seed)
    user.walk(EVERY_MOVE, 60)
    user.do("quit")
    assert user.ledger.noted > 8


def walk_on(subject, launch, folder):
    user = Typist(launch, folder, seed=0)
    user.walk_shuffled(SUBJECTS[subject])
    user.do("crash")
    user.do("quit")


@pytest.mark.slow(unless={"subject": "texts"})
@pytest.mark.parametrize("subject", SUBJECTS)
def test_no_walk_on_one_subject_loses_work(launch, tmp_path, subject):
    walk_on(subject, launch, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("make", [text_run, pair_run, series_run])
def test_every_field_of_every_screen_outlasts_new_widgets(launch, tmp_path, make):
    user = Typist(launch, tmp_path, seed=0)
    user.app.open_run(make(iterations=2))
    user.fill_in_forms(everywhere=True)


def stale_copy_overwrites(monkeypatch):
    welcome = MainWindow.welcome
    monkeypatch.setattr(recovery, "SavedFile", lambda path, stamp: SavedFile(path, stamp_of(path)))
    monkeypatch.setattr(
        MainWindow, "welcome", lambda self, path: self.opener.open_path(path) if path else welcome(self, None)
    )
    return {"train": 3, "save": 3, "crash_and_open_file": 1, "quit": 1}


def save_ignores_outside_changes(monkeypatch):
    monkeypatch.setattr(saver, "changed_since", lambda path, stamp: False)
    return {"train": 1, "save": 1, "train_outside": 1}


def lessons_drop_their_models(monkeypatch):
    monkeypatch.setattr(Document, "_followed_script", property(lambda self: bool(self.origin.scripted)))
    return {"train": 1, "lesson": 1}


def another_text_takes_over_the_file(monkeypatch):
    monkeypatch.setattr(corpora, "_hashes", lambda material: [])
    return {"train": 1, "save": 1, "type_text": 1, "keep_weights": 1}


def edited_texts_go_unnoticed(monkeypatch):
    for module in (saver, closer):
        monkeypatch.setattr(module, "changed_on_disk", lambda material: None)
    return {"train": 2, "open_text": 1, "edit_text_outside": 2, "close": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("put_back", "seed"),
    [
        (stale_copy_overwrites, 138),  # it takes eight moves in order, which this seed soon makes
        (save_ignores_outside_changes, 0),
        (lessons_drop_their_models, 0),
        (another_text_takes_over_the_file, 0),
        (edited_texts_go_unnoticed, 0),
    ],
)
def test_the_walk_catches_a_fault_that_is_put_in(launch, tmp_path, monkeypatch, put_back, seed):
    moves = put_back(monkeypatch)
    with pytest.raises(LostWork):
        User(launch, tmp_path, seed).walk(moves, 80)


def do_nothing(*arguments):
    pass


def written_anew(text):
    return to_toml(replace(text, toml=""))


def with_bare_cell(notes, text):
    return replace(notes, cell=text.definition)


# Each is a subject, and what to put in the place of the code that guards it.
FAULTS = {
    "Esc drops a text": ("texts", UnopenedText, "keep", do_nothing),
    "a file loses its comments": ("cells", cell_files, "to_toml", written_anew),
    "the autosave has no comments": ("cells", AutosaveNotes, "with_cell", with_bare_cell),
    "new widgets have no undo": ("undo", Draft, "remembering", lambda self: self),
    "a lesson's lines have no undo": ("undo", Stage, "_draft_of", lambda self, cell: Draft.of(cell)),
    "new widgets have empty forms": ("forms", FormMemory, "collect", do_nothing),
    "a model in no file counts as saved": ("comparisons", Document, "lose_home", do_nothing),
    "an export replaces the text": ("exports", paths, "check_not_open", do_nothing),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_the_walk_on_a_subject_catches_a_fault_in_it(launch, tmp_path, monkeypatch, fault):
    subject, *replacement = FAULTS[fault]
    monkeypatch.setattr(*replacement)
    with pytest.raises(LostWork):
        walk_on(subject, launch, tmp_path)
