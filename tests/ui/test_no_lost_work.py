"""After every move of a seeded walk, each piece of work is open, in a file, recoverable or discarded by name.

The walk waits for states, never for time.
"""

import random
from dataclasses import replace
from itertools import count

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from lstmgui.analysis.variants import SET_UPS
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.storage.stamp import stamp_of
from lstmgui.ui.corpora import corpora
from lstmgui.ui.documents import autosaver, closer, recovery, saver
from lstmgui.ui.state.document import Document, SavedFile
from lstmgui.ui.window import MainWindow
from tests.lessons.learner import Learner
from tests.support import TEXT, trained
from tests.ui.ledger import Ledger, LostWork, Typing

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


class User:
    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.random = launch, folder, random.Random(seed)
        self.ledger, self.numbers, self.moves = Ledger(folder), count(1), []
        self.relaunch()

    def walk(self, moves, length):
        for name in self.random.choices(list(moves), list(moves.values()), k=length):
            self.do(name)

    def do(self, name):
        self.moves.append(name)
        getattr(self, name)()
        self.take_defaults()
        self.ledger.check([each.latest for each in self.app.documents.all], self.moves)

    def take_defaults(self):
        app = self.app
        while app.settle() or (dialog := app.dialog()):
            if isinstance(dialog, QFileDialog):
                app.choose_file(self.folder / f"{next(self.numbers)}.{dialog.defaultSuffix()}")
                continue
            assert isinstance(dialog, QMessageBox)
            document = app.session.document
            if f"discards the training up to iteration {document.latest.iteration:,}" in dialog.text():
                self.ledger.strike(document.latest, kept=document.run)
            (dialog.defaultButton() or dialog.buttons()[0]).click()

    def some(self, pattern):
        return self.random.choice(sorted(self.folder.glob(pattern)) or [None])

    def relaunch(self, path=None):
        self.app = self.launch()
        self.app.context.show("data")  # the quickest to draw
        self.app.window.welcome(path)

    def train(self):
        app, document = self.app, self.app.session.document
        if not document.run.material.complete:
            return
        before = document.latest
        if self.random.random() < 0.15:
            app.train(3)
            self.take_defaults()
            app.until(lambda: not app.session.training)
        else:
            app.stepper.pick(size="iteration")
            for _ in range(2):
                app.trigger("step")
                self.take_defaults()
        if document.latest is not before and document.latest.iteration:
            self.ledger.note_training(document.latest)
        app.context.show("data")

    def save(self):
        self.app.trigger("save")

    def open_text(self, model="anew"):
        path = self.folder / f"{next(self.numbers)}.txt"
        path.write_text(TEXT[int(path.stem) :])
        self.app.open_file(path)
        if self.app.find("preview.model").isVisible():
            self.app.choose("preview.model", model)
        self.app.click("preview.ok")

    def keep_weights(self):
        self.open_text("keep")

    def open_model(self):
        if path := self.some("*.lstm*"):
            self.app.open_file(path)

    def type_text(self):
        """It goes on from the typed text on show, if there is one."""
        app, words = self.app, f"Line {next(self.numbers)} of my own. "
        app.trigger("type-text")
        app.find("typing.text").appendPlainText(words * 8)
        app.click("typing.ok")
        app.click("preview.ok")
        self.take_defaults()
        self.ledger.note(Typing(words))

    def new_weights(self):
        self.app.trigger("reset")

    def rewind(self):
        self.app.go_to(max(self.app.session.run.iteration - 2, 0))

    def change_rate(self):
        if self.app.window.sidebar_shown:
            self.app.type("setting.lr", next(self.numbers) / 10_000)

    def switch(self):
        self.app.documents.show(self.random.choice(self.app.documents.all))

    def close(self):
        self.app.trigger("close")

    def discard(self):
        app = self.app
        name, latest = app.documents.name_of(app.session.document), app.session.document.latest
        app.trigger("close")
        if app.dialog():
            assert name in app.answer("Discard")
            self.ledger.strike(latest)

    def lesson(self):
        learner = Learner(self.app)
        learner.open("02-rnn-step", 1)
        self.do("train")
        learner.click("lesson.next")
        self.do("train")
        learner.press("Ctrl+L")

    def compare(self):
        app, comparison = self.app, self.app.context.comparison
        app.context.show("compare")
        app.settle()
        app.pick("compare.set-up", self.random.choice([each.title for each in SET_UPS.values()]))
        self.take_defaults()
        if comparison.can_train:
            app.type("compare.count", 2)
            app.click("compare.train")
            app.until(lambda: not comparison.running)
            for run in comparison.runs:
                self.ledger.note_training(run)
        if self.random.random() < 0.3:
            app.trigger("save-comparison")
        app.context.show("data")

    def edit_text_outside(self):
        corpus = self.app.session.run.material.corpus
        if corpus and corpus.source.path and corpus.source.origin == "file":
            self.ledger.excuse_text()
            corpus.source.path.write_text(f"Edit {next(self.numbers)}. {TEXT}")

    def train_outside(self):
        """As `train --resume` does."""
        path = self.app.session.document.path or self.some("*.lstm")
        if path and (saved := load_model(path)).run.material.complete:
            settings = replace(saved.run.settings, lr=next(self.numbers) / 10_000)
            run = trained(saved.run.with_settings(settings), 2)
            save_model(path, run, saved.includes_text)
            self.ledger.note_training(run)

    def crash(self, then_open=None):
        window = self.app.window
        self.app.until(lambda: window.autosaver.up_to_date)
        window.autosaver.write_now = lambda: None  # a crash gets no last word
        window.close_without_asking()
        self.relaunch(then_open)

    def crash_and_open_file(self):
        self.crash(self.app.session.document.path)

    def quit(self):
        app = self.app
        app.close()
        self.take_defaults()
        app.until(lambda: not app.window.isVisible())
        self.ledger.check([], self.moves)
        self.relaunch()


@pytest.fixture(autouse=True)
def prompt_autosave(monkeypatch):
    monkeypatch.setattr(autosaver, "AFTER_CHANGE_MILLISECONDS", 0)
    monkeypatch.setattr(autosaver, "WHILE_TRAINING_MILLISECONDS", 0)


@pytest.mark.parametrize("seed", range(2))
def test_no_walk_loses_work(launch, tmp_path, seed):
    user = User(launch, tmp_path, seed)
    user.walk(MOVES, 60)
    user.do("quit")
    assert user.ledger.noted > 8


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
    monkeypatch.setattr(Document, "_followed_script", property(lambda self: bool(self.scripted)))
    return {"train": 1, "lesson": 1}


def another_text_takes_over_the_file(monkeypatch):
    monkeypatch.setattr(corpora, "_hashes", lambda material: [])
    return {"train": 1, "save": 1, "type_text": 1, "keep_weights": 1}


def edited_texts_go_unnoticed(monkeypatch):
    for module in (saver, closer):
        monkeypatch.setattr(module, "changed_on_disk", lambda material: None)
    return {"train": 2, "open_text": 1, "edit_text_outside": 2, "close": 1}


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
