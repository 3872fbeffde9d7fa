"""A run as the user holds it: with its past, its file, and what of it is not saved."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lstmgui.data.settings import Settings
from lstmgui.stepping.what_if import Change
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import Saved, holds_only_copy
from lstmgui.training.run import NO_BREAKPOINTS, Breakpoints, Run
from lstmgui.training.timeline import Timeline
from lstmgui.ui.state.draft import Draft

if TYPE_CHECKING:
    from lstmgui.training.sample import Sample

# Who opened a document and still needs it. Once they release it, it belongs to the user.
Owner = Literal["user", "lesson", "compare", "example"]


@dataclass(frozen=True)
class SavedFile:
    path: Path
    stamp: str | None  # of the file as this window last read or wrote it; None if that is not known


@dataclass
class Origin:
    """What came with a run that the app provided."""

    starter: tuple[str, Saved] | None = None  # if the app opened with it: in which language, and as what
    scripted: tuple[tuple[Settings, int], ...] = ()  # what a lesson trains it with, and up to which iteration
    suggested_epochs: int | None = None  # by a preset


@dataclass
class SaveState:
    """Where a run was saved, and how much of it."""

    file: SavedFile | None = None
    comparison_file: SavedFile | None = None  # where a run with no file of its own was saved with others
    iteration: int | None = None  # where on its timeline it was made, opened or saved
    edited: bool = False  # settings or text changed since it was saved
    include_text: bool = False
    text_saved: bool = True  # False for a text that is in no file
    text_waived: bool = False  # its text's file has changed, and the user has chosen to save without it

    @property
    def home(self) -> SavedFile | None:
        """The file that it was last saved in."""
        return self.file or self.comparison_file


@dataclass
class LastView:
    """Where the window was when it last showed a run."""

    bookmark: Bookmark | None = None
    what_if: tuple[Change, ...] = ()


@dataclass
class Stops:
    """Where training stops by itself."""

    breakpoints: Breakpoints = NO_BREAKPOINTS
    break_iteration: int | None = None
    pause_at: int | None = None  # a lesson's goal
    halt: tuple[Run, str] | None = None  # where it last stopped, and the cause

    @property
    def has_breakpoints(self) -> bool:
        return self.breakpoints != NO_BREAKPOINTS or self.break_iteration is not None


@dataclass(eq=False, slots=True, weakref_slot=True)
class Document:
    run: Run  # the one on show, which is behind the timeline's latest after a rewind
    timeline: Timeline
    owner: Owner = "user"
    # For as long as it has no file: English to translate, or what words it in the present language.
    title: str | Callable[[], str] = ""
    samples: tuple["Sample", ...] = ()  # some of those since it was opened, oldest first
    draft: Draft | None = None  # its cell, once that has been edited

    origin: Origin = field(default_factory=Origin)
    saving: SaveState = field(default_factory=SaveState)
    last_view: LastView = field(default_factory=LastView)
    stops: Stops = field(default_factory=Stops)

    @classmethod
    def of(cls, run: Run, owner: Owner = "user", title: str = "") -> "Document":
        """A text that the app hands to a lesson or a comparison is not theirs to keep safe."""
        only_copy = holds_only_copy(run)
        text_saved = owner != "user" or not only_copy
        saving = SaveState(iteration=run.iteration, include_text=only_copy, text_saved=text_saved)
        return cls(run, Timeline((run,)), owner, title, saving=saving)

    @property
    def path(self) -> Path | None:
        return self.saving.file.path if self.saving.file else None

    @property
    def title_text(self) -> str:
        return self.title() if callable(self.title) else self.title

    @property
    def latest(self) -> Run:
        return self.timeline.latest

    @property
    def ahead(self) -> int:
        """How many trained iterations lie beyond the run on show."""
        return self.latest.iteration - self.run.iteration

    @property
    def overflowed(self) -> bool:
        return self.stops.halt == (self.latest, "non-finite")

    @property
    def unsaved_training(self) -> bool:
        return self.latest.iteration != self.saving.iteration and not self._followed_script

    @property
    def _followed_script(self) -> bool:
        latest = self.latest
        timeline = self.timeline
        return not (self.saving.file or timeline.changes_after(timeline.earliest)) and any(
            latest.settings == each and latest.iteration <= last for each, last in self.origin.scripted
        )

    @property
    def edited_cell(self) -> Draft:
        """What the cell editor shows."""
        return self.draft or Draft.of(self.run.settings.cell)

    @property
    def unsaved(self) -> bool:
        """Would closing this lose work?"""
        return self.unsaved_model or self.unsaved_cell

    @property
    def unsaved_cell(self) -> bool:
        return self.draft is not None and self.draft.unsaved

    @property
    def unsaved_model(self) -> bool:
        differs_from_file = self.saving.edited and self.saving.file is not None
        return self.unsaved_training or not self.saving.text_saved or differs_from_file

    @property
    def disposable(self) -> bool:
        """Can it be made again, or had from its comparison's file?"""
        return self.saving.file is None and not self.unsaved

    def show(self, run: Run) -> None:
        """Move along the timeline."""
        self.timeline = self.timeline.with_checkpoint(run)
        self.run = run

    def branch(self, run: Run, timeline: Timeline) -> None:
        """Go on from `run` in another way than before."""
        if self.saving.iteration is not None and self.saving.iteration > run.iteration:
            self.saving.iteration = None
        self.run = run
        self.timeline = timeline
        self.saving.edited = True

    def mark_saved(self, run: Run, include_text: bool) -> None:
        now = self.run if run.iteration == self.run.iteration else self.latest
        self.saving.include_text = include_text
        self.saving.iteration = run.iteration
        self.saving.edited = (run.settings, run.material) != (now.settings, now.material)
        self.saving.text_saved = include_text or not holds_only_copy(run)
        if self.draft:
            self.draft = self.draft.saved_in_model(run.settings.cell)

    def lose_home(self) -> None:
        """Something else has been saved over the file that held it."""
        self.saving.comparison_file = None
        self.saving.iteration = None
        self.saving.text_saved = not holds_only_copy(self.latest)

    def for_new_weights(self, settings: Settings) -> Settings:
        """A starter's gentle rate suits its trained weights. New ones would hardly learn at it."""
        if self.origin.starter is None:
            return settings
        gentle = self.origin.starter[1].run.settings
        if (settings.optimizer, settings.lr) != (gentle.optimizer, gentle.lr):
            return settings
        return replace(settings, optimizer=Settings.optimizer, lr=Settings.lr)

    def next_try(self, run: Run) -> "Document":
        """A document for `run`, which has new weights or an edited text, and takes over from this one."""
        new = Document.of(run)
        new.stops = Stops(self.stops.breakpoints, self.stops.break_iteration)
        if run.material.corpus is self.run.material.corpus:
            new.origin.suggested_epochs = self.origin.suggested_epochs
            new.saving.include_text = self.saving.include_text
            new.saving.text_saved = self.saving.text_saved
            if self.owner == "lesson":
                new.owner = self.owner
                new.title = self.title
                new.origin.scripted = self.origin.scripted
        if self.draft and (self.draft.unsaved or self.draft.definition == run.settings.cell):
            new.draft = self.draft
            self.draft = None
        if not (self.saving.file or self.unsaved_training):
            self.saving.text_saved = True  # it lives on in the new one
        return new

    def keep_sample(self, newest: "Sample") -> None:
        """Keep the newest, and earlier ones that are each at least twice as far on as the last."""
        kept: list[Sample] = []
        for old in self.samples:
            if old.iteration < newest.iteration and (not kept or old.iteration >= 2 * kept[-1].iteration):
                kept.append(old)
        self.samples = (*kept, newest)
