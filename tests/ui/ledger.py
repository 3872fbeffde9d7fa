"""An account of a user's work that asks the window nothing about what it thinks is saved."""

from dataclasses import dataclass, replace

from lstmgui.storage.autosave import orphans
from lstmgui.storage.comparison_file import load_comparison
from lstmgui.storage.model_file import load_model


class LostWork(AssertionError):
    pass


@dataclass(frozen=True)
class Training:
    """Any run that went through this iteration holds it, provided that it can go on."""

    iteration: int
    loss: float
    needs_text: bool = True

    def is_in(self, run):
        history = run.state.history
        found = ((history["iteration"] == self.iteration) & (history["loss"] == self.loss)).any()
        return found and (run.material.complete or not self.needs_text)


@dataclass(frozen=True)
class Typing:
    words: str

    def is_in(self, run):
        corpus = run.material.corpus
        return corpus is not None and self.words.encode() in corpus.source.data


class Ledger:
    def __init__(self, folder):
        self._folder, self.pieces, self.noted = folder, set(), 0

    def note(self, piece):
        self.pieces.add(piece)
        self.noted += 1

    def note_training(self, run):
        self.note(Training(run.iteration, float(run.state.history["loss"][-1])))

    def strike(self, run, kept=None):
        """The user has discarded `run`, or what it has beyond `kept`."""
        self.pieces -= {each for each in self.pieces if each.is_in(run) and not (kept and each.is_in(kept))}

    def excuse_text(self):
        """Someone has edited a text. What was in a file by then is not the app's fault."""
        runs = self._in_files()
        self.pieces = {
            replace(each, needs_text=False)
            if isinstance(each, Training) and any(map(each.is_in, runs))
            else each
            for each in self.pieces
        }

    def _in_files(self):
        saved = [load_model(path) for path in self._folder.glob("*.lstm")]
        saved += [each for path in self._folder.glob("*.lstms") for each in load_comparison(path)]
        return [each.run for each in saved]

    def check(self, open_runs, moves):
        lost = list(self.pieces)
        for runs in (lambda: open_runs, self._in_files, lambda: [each.load().run for each in orphans()]):
            if lost:
                here = runs()
                lost = [each for each in lost if not any(map(each.is_in, here))]
        if lost:
            raise LostWork(f"{lost} after {', '.join(moves)}")
