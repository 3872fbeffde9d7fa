"""A run as the user holds it: with its past, its file, and what of it is not saved."""

from dataclasses import dataclass
from pathlib import Path

from lstmgui.training.run import Run
from lstmgui.training.timeline import Timeline


@dataclass(eq=False)
class Document:
    run: Run  # the one on show, which is behind the timeline's latest after a rewind
    timeline: Timeline
    path: Path | None
    include_text: bool
    saved_iteration: int | None  # where on this timeline it was opened or saved; None if nowhere
    text_saved: bool  # False for typed text that is in no file yet
    edited: bool = False  # settings or text changed since then

    @classmethod
    def of(cls, run: Run, path: Path | None = None, include_text: bool | None = None) -> "Document":
        typed = is_typed(run)
        include_text = typed if include_text is None else include_text
        return cls(run, Timeline((run,)), path, include_text, run.iteration, not typed or path is not None)

    @property
    def ahead(self) -> int:
        """How many trained iterations lie beyond the run on show."""
        return self.timeline.latest.iteration - self.run.iteration

    @property
    def unsaved_training(self) -> bool:
        return self.timeline.latest.iteration != self.saved_iteration

    @property
    def at_risk(self) -> bool:
        """Would replacing this lose work?"""
        return self.unsaved_training or not self.text_saved or (self.edited and self.path is not None)

    @property
    def modified(self) -> bool:
        return self.at_risk or self.edited

    def show(self, run: Run) -> None:
        """Move along the timeline."""
        self.run, self.timeline = run, self.timeline.with_checkpoint(run)

    def branch(self, run: Run, timeline: Timeline) -> None:
        """Go on from `run` in another way than before."""
        if self.saved_iteration is not None and self.saved_iteration > run.iteration:
            self.saved_iteration = None
        self.run, self.timeline, self.edited = run, timeline, True


def is_typed(run: Run) -> bool:
    corpus = run.material.corpus
    return corpus is not None and corpus.source.origin == "typed"
