"""The moves of someone who trains, saves, opens and compares models, and tells the ledger."""

import random
from dataclasses import replace
from itertools import count

from PySide6.QtWidgets import QFileDialog, QMessageBox

from lstmgui.analysis.variants import SET_UPS
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.ui.worksheet.dialog import WorksheetDialog
from tests.lessons.learner import Learner
from tests.support import TEXT, trained
from tests.ui.ledger import Ledger, LostWork, Typing


class User:
    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.random = launch, folder, random.Random(seed)
        self.ledger, self.numbers, self.moves = Ledger(folder), count(1), []
        self.relaunch()

    def walk(self, moves, length):
        for name in self.random.choices(list(moves), list(moves.values()), k=length):
            self.do(name)

    def walk_shuffled(self, moves):
        names = [name for name, times in moves.items() for _ in range(times)]
        self.random.shuffle(names)
        for name in names:
            self.do(name)

    def do(self, name):
        self.moves.append(name)
        getattr(self, name)()
        self.take_defaults()
        self.app.until(lambda: self.app.window.autosaver.up_to_date)
        self.ledger.check(self.moves)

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
        """Wherever the key is pressed, what is on show must then be in a file."""
        context = self.app.context
        self.app.trigger("save")
        self.take_defaults()
        if context.workspace == "compare":
            self.ledger.check_saved(context.comparison.runs, self.moves)
        elif context.workspace != "cell":
            self.ledger.check_saved([context.session.document.latest], self.moves)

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
        document = app.session.document
        names = app.documents.name_of(document), document.edited_cell.definition.title
        app.trigger("close")
        if app.dialog():
            said = app.answer("Discard")
            assert any(name in said for name in names)
            self.ledger.strike(document.latest)
            self.ledger.strike_cell(document)

    def lesson(self):
        learner = Learner(self.app)
        learner.open("02-rnn-step", 1)
        self.do("train")
        learner.click("lesson.next")
        self.do("train")
        learner.press("Ctrl+L")

    def compare(self):
        app = self.app
        self.look_at_comparison()
        app.pick("compare.set-up", self.random.choice([each.title for each in SET_UPS.values()]))
        self.take_defaults()
        self._train_comparison()
        if self.random.random() < 0.3:
            app.trigger("save-comparison")
        app.context.show("data")

    def _train_comparison(self):
        app, comparison = self.app, self.app.context.comparison
        if comparison.can_train:
            app.type("compare.count", 2)
            app.click("compare.train")
            app.until(lambda: not comparison.running)
            for run in comparison.runs:
                self.ledger.note_training(run)

    def train_comparison_and_save(self):
        self.look_at_comparison()
        self._train_comparison()
        self.save()

    def look_at_comparison(self):
        self.app.context.show("compare")
        self.app.settle()

    def add_to_comparison(self):
        app, comparison = self.app, self.app.context.comparison
        self.look_at_comparison()
        if app.find("compare.add").isEnabled() and not comparison.holds(app.session.document):
            app.pick("compare.add", app.documents.name_of(app.session.document))

    def take_out_of_comparison(self):
        self.look_at_comparison()
        last = self.app.find(f"compare.remove.{len(self.app.context.comparison.variants) - 1}")
        if last.isVisible():
            self.app.click(last)

    def save_comparison_again(self):
        """Over an earlier one. That gives up what only the old file held, but nothing that is open."""
        app, path = self.app, self.some("*.lstms") or self.folder / "first.lstms"
        self.look_at_comparison()
        app.trigger("save-comparison")
        if app.dialog(QFileDialog):
            self.ledger.strike_file(path, app)
            app.choose_file(path)

    def export_over_text(self):
        app, corpus = self.app, self.app.session.run.material.corpus
        if not (corpus and corpus.source.path and corpus.source.origin == "file"):
            return
        path, before = corpus.source.path, corpus.source.path.read_bytes()
        for action in app.window.menus.actions:
            if action.startswith("export-") or action == "worksheet":
                self._export(action, path)
                if path.read_bytes() != before:
                    raise LostWork(f"{action} replaced {path.name} after {', '.join(self.moves)}")

    def _export(self, action, path):
        app, before = self.app, path.read_bytes()
        app.trigger(action)
        if sheet := app.dialog(WorksheetDialog):
            app.click("worksheet.save")
        if app.dialog(QFileDialog):
            app.choose_file(path)
            app.until(lambda: app.dialog(QMessageBox) or path.read_bytes() != before)
        if app.dialog(QMessageBox):
            app.answer("OK")
        if sheet:
            sheet.reject()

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
        self.ledger.check(self.moves)
        self.relaunch()
