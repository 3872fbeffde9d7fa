"""An account of a user's work that asks the window nothing about what it thinks is saved."""

from dataclasses import dataclass, replace
from pathlib import Path

from lstmgui.locations import user_folder
from lstmgui.storage.autosave import MODEL_NAME, _orphan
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


@dataclass(frozen=True)
class CellWords:
    """Typed anywhere in the cell editor."""

    words: str

    def is_in(self, run):
        return self.words in repr(run.settings.cell)


@dataclass(frozen=True)
class Comment:
    """Written into a file with another program. It has to stay in that very file."""

    words: str
    path: Path


class Ledger:
    def __init__(self, folder):
        self._folder, self.pieces, self.noted = folder, set(), 0
        self.comments = []

    def note(self, piece):
        self.pieces.add(piece)
        self.noted += 1

    def note_training(self, run):
        self.note(Training(run.iteration, float(run.state.history["loss"][-1])))

    def strike(self, run, kept=None):
        """The user has discarded `run`, or what it has beyond `kept`."""
        self.pieces -= {each for each in self.pieces if each.is_in(run) and not (kept and each.is_in(kept))}

    def strike_cell(self, document):
        text = repr(document.edited_cell.text)
        self.pieces -= {each for each in self.pieces if _is_among(each, text)}

    def strike_file(self, path, app):
        """The user has agreed to replace a comparison's file."""
        open_runs = [each.latest for each in app.documents.all]
        for saved in load_comparison(path) if path.exists() else []:
            held = {each for each in self.pieces if each.is_in(saved.run)}
            self.pieces -= {each for each in held if not any(map(each.is_in, open_runs))}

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

    def _typed_words(self, autosaves):
        """Wherever they may be on disk, outside any run."""
        files = [*self._folder.glob("*.toml"), *user_folder("").glob("typed.json")]
        return "".join([path.read_text() for path in files] + [repr(each.notes) for each in autosaves])

    def check(self, moves):
        """As if the power failed now: only what is on disk counts."""
        autosaves = [_orphan(path.parent) for path in user_folder("autosave").glob(f"*/{MODEL_NAME}")]
        words = self._typed_words(autosaves)
        lost = [each for each in self.pieces if not _is_among(each, words)]
        for runs in (lambda: [each.load().run for each in autosaves], self._in_files):
            if lost:
                here = runs()
                lost = [each for each in lost if not any(map(each.is_in, here))]
        lost += [each for each in self.comments if each.words not in each.path.read_text()]
        _fail_if(lost, moves)

    def check_saved(self, runs, moves):
        saved = self._in_files()
        on_show = [each for each in self.pieces if isinstance(each, Training) and any(map(each.is_in, runs))]
        _fail_if([each for each in on_show if not any(map(each.is_in, saved))], moves)


def _is_among(piece, text):
    return not isinstance(piece, Training) and piece.words in text


def _fail_if(lost, moves):
    if lost:
        raise LostWork(f"{lost} after {', '.join(moves)}")
